//! Calls from evoply's threads into Python: the user's referee and the user's own optimiser.

use std::sync::{Arc, Mutex, PoisonError};

use evoply::bindings::{Arguments, CustomOptimiser, Duel, Factory};
use evoply::{Error, Pairing, Played, Result};
use pyo3::prelude::*;

/// Keeps the first exception of any call, with its traceback, until the work has stopped.
#[derive(Clone, Debug, Default)]
pub struct Callbacks(Arc<Mutex<Option<PyErr>>>);

impl Callbacks {
    pub fn wrap(&self, object: Py<PyAny>) -> Callee {
        Callee { object, callbacks: self.clone() }
    }

    /// `object` is a `Maker`, from `_custom.py`.
    pub fn factory(&self, py: Python, object: Py<PyAny>) -> PyResult<Arc<dyn Factory>> {
        let code_hash = object.getattr(py, "code_hash")?.extract(py)?;
        Ok(Arc::new(Maker { callee: self.wrap(object), code_hash }))
    }

    pub fn exception(&self) -> Option<PyErr> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

/// A Python object whose exceptions stop the work as Ctrl-C does.
#[derive(Debug)]
pub struct Callee {
    object: Py<PyAny>,
    callbacks: Callbacks,
}

impl Callee {
    fn call<T>(&self, call: impl FnOnce(&Bound<PyAny>) -> PyResult<T>) -> Result<T> {
        Python::attach(|py| call(self.object.bind(py))).map_err(|exception| {
            let mut first = self.callbacks.0.lock().unwrap_or_else(PoisonError::into_inner);
            first.get_or_insert(exception);
            Error::Interrupted
        })
    }

    /// For a function that takes a referee's request and returns its answer, each as a line.
    pub fn play(&self, pairing: &Pairing) -> Result<Played> {
        let line: String = self.call(|referee| referee.call1((pairing.to_json(),))?.extract())?;
        Played::from_json(&line)
    }
}

#[derive(Debug)]
struct Maker {
    callee: Callee,
    code_hash: String,
}

impl Factory for Maker {
    fn code_hash(&self) -> String {
        self.code_hash.clone()
    }

    fn prepare(&self, arguments: &Arguments) -> Result<()> {
        let arguments = serde_json::to_string(arguments).map_err(Error::failed)?;
        self.callee.call(|maker| maker.call_method1("prepare", (arguments,)).map(drop))
    }

    fn open(&self, arguments: &Arguments, saved: Option<&str>) -> Result<Arc<dyn CustomOptimiser>> {
        let arguments = serde_json::to_string(arguments).map_err(Error::failed)?;
        let open =
            |maker: &Bound<PyAny>| Ok(maker.call_method1("open", (arguments, saved))?.unbind());
        Ok(Arc::new(self.callee.callbacks.wrap(self.callee.call(open)?)))
    }
}

/// For a `Checked`, from `_custom.py`.
impl CustomOptimiser for Callee {
    fn ask(&self) -> Result<Vec<Duel>> {
        self.call(|optimiser| optimiser.call_method0("ask")?.extract())
    }

    fn tell(&self, scores: &[f64]) -> Result<Vec<f64>> {
        self.call(|optimiser| optimiser.call_method1("tell", (scores,))?.extract())
    }

    fn save(&self) -> Result<String> {
        self.call(|optimiser| optimiser.call_method0("save")?.extract())
    }
}
