//! Long lists of numbers in JSON, exact and small.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, Result};

const _: () = assert!(cfg!(target_endian = "little"), "stored numbers are little-endian");

/// A list that is stored as the Base64 of its bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Packed<T>(pub Vec<T>);

pub fn to_base64(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

pub fn from_base64(text: &str) -> Result<Vec<u8>> {
    BASE64_STANDARD.decode(text).map_err(Error::input)
}

impl<T: bytemuck::Pod> Serialize for Packed<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&to_base64(bytemuck::cast_slice(&self.0)))
    }
}

impl<'de, T: bytemuck::Pod> Deserialize<'de> for Packed<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let bytes = from_base64(&String::deserialize(from)?).map_err(serde::de::Error::custom)?;
        Ok(Self(bytemuck::pod_collect_to_vec(&bytes)))
    }
}
