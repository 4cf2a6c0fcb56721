//! The network file; docs/network.md gives its layout.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{LARGEST_OUTPUT, Network, PerUnit, WIDTH};
use crate::base::digest::sha256;
use crate::base::error::{Error, Result, refuse};
use crate::base::files::{self, Packed};

const MAGIC: &[u8] = b"EVOPLYNN";
const HEADER_WORDS: usize = 6;
const CHECKSUM_BYTES: usize = 64;
const LARGEST_FILE: u64 = 4 << 20;
/// Keeps every score within 32 bits.
pub const LARGEST_GAIN: u32 = 1 << 24;

impl Network {
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_bytes(&files::read_bytes(path, LARGEST_FILE)?).map_err(|e| e.in_file(path))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let sizes = [WIDTH, self.rows.len(), self.outputs.len(), self.game.len()];
        let header =
            [files::PORTABLE_FORMAT, self.gain].into_iter().chain(sizes.map(|size| size as u32));
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.flat_map(u32::to_le_bytes).chain(self.game.bytes()));
        for row in self.rows.iter().chain(&self.outputs) {
            bytes.extend_from_slice(bytemuck::cast_slice(&row.0));
        }
        bytes.extend(sha256(&bytes).bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = |why| Error::input(format!("this network file {why}; copy it again"));
        let Some(rest) = bytes.strip_prefix(MAGIC) else {
            refuse!("this is not a network of evoply's; use the `network.bin` of a run");
        };
        let (header, rest) =
            rest.split_at_checked(4 * HEADER_WORDS).ok_or_else(|| damaged("is cut short"))?;
        let [format, gain, width, inputs, outputs, name] =
            bytemuck::pod_read_unaligned::<[u32; HEADER_WORDS]>(header).map(|word| word as usize);
        files::check_format(format as u64)?;
        match rest.len().cmp(&(name + (inputs + outputs) * size_of::<PerUnit>() + CHECKSUM_BYTES)) {
            _ if width != WIDTH => refuse!("this network has {width} units; evoply plays {WIDTH}"),
            std::cmp::Ordering::Less => return Err(damaged("is cut short")),
            std::cmp::Ordering::Greater => return Err(damaged("goes on past its end")),
            std::cmp::Ordering::Equal => {}
        }
        let (content, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if sha256(content).as_bytes() != checksum {
            return Err(damaged("does not match its checksum"));
        }
        let rows = rest[name..].chunks_exact(size_of::<PerUnit>());
        let mut rows = Vec::from_iter(rows.map(|row| PerUnit(bytemuck::pod_read_unaligned(row))));
        let outputs = rows.split_off(inputs);
        let fits = |weight: &i16| (-LARGEST_OUTPUT..=LARGEST_OUTPUT).contains(weight);
        if gain > LARGEST_GAIN as usize || !outputs.iter().flat_map(|row| &row.0).all(fits) {
            refuse!("this network's output weights are out of range; see docs/network.md");
        }
        let game = String::from_utf8_lossy(&rest[..name]).into();
        Ok(Self { game, rows, outputs, gain: gain as u32 })
    }
}

impl Serialize for Network {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Packed(self.to_bytes()).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Network {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::from_bytes(&Packed::deserialize(from)?.0).map_err(serde::de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::files::fuzz::mutations;
    use crate::base::seed::Seed;
    use crate::weights::network::Shape;

    #[test]
    fn a_file_is_read_whole_or_refused() {
        let views = vec![vec![0, 1, 2]];
        let shape =
            Shape { inputs: 3, slots: 1, heads: 2, symmetries: views.clone(), views, scale: 1.0 };
        let network = Network::random("nim", &shape, i16::MAX, &mut Seed(1).rng());
        let bytes = network.to_bytes();
        assert_eq!(Network::from_bytes(&bytes), Ok(network));
        for damaged in mutations(&bytes, 500).filter(|damaged| *damaged != bytes) {
            assert!(Network::from_bytes(&damaged).is_err());
        }
        for length in MAGIC.len()..bytes.len() {
            let error = Network::from_bytes(&bytes[..length]).unwrap_err().to_string();
            assert!(error.contains("cut short"), "{length}: {error}");
        }
    }
}
