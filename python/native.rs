//! The thin layer under the Python package. Configs, requests and results cross it as JSON.

use std::ffi::OsString;
use std::path::PathBuf;

use evoply::{Error, Played, Tuning, bindings};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

fn raised(error: Error) -> PyErr {
    match error {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        other => PyRuntimeError::new_err(other.to_string()),
    }
}

fn toml_of(json: &str) -> PyResult<String> {
    let table: Result<toml::Table, _> = serde_json::from_str(json);
    table
        .map(|table| table.to_string())
        .map_err(|cause| PyValueError::new_err(format!("config: {cause}")))
}

/// `referee` takes a request's line, and returns an answer's or `None` to stop the run.
fn tuning(threads: Option<usize>, referee: Option<Py<PyAny>>) -> Tuning {
    let tuning = threads.into_iter().fold(Tuning::new(), Tuning::threads);
    let Some(referee) = referee else { return tuning };
    tuning.referee(move |pairing| {
        let answer = Python::attach(|py| {
            referee.call1(py, (pairing.to_json(),))?.extract::<Option<String>>(py)
        });
        Played::from_json(&answer.ok().flatten().ok_or(Error::Interrupted)?)
    })
}

#[pymodule]
mod _native {
    use super::*;

    /// `keys` are the config, or else replace those of the file.
    #[pyfunction]
    fn tune(
        py: Python,
        file: Option<PathBuf>,
        keys: &str,
        out: PathBuf,
        threads: Option<usize>,
        referee: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let (keys, tuning) = (toml_of(keys)?, tuning(threads, referee));
        let work = || match file {
            Some(file) => tuning.set(&keys).tune_file(file, out),
            None => tuning.tune(&keys, out),
        };
        py.detach(work).map(drop).map_err(raised)
    }

    #[pyfunction]
    fn resume(
        py: Python,
        folder: PathBuf,
        games: Option<u64>,
        rebuilt: bool,
        threads: Option<usize>,
        referee: Option<Py<PyAny>>,
    ) -> PyResult<()> {
        let tuning = tuning(threads, referee).rebuilt(rebuilt);
        py.detach(|| tuning.resume(folder, games)).map(drop).map_err(raised)
    }

    #[pyfunction]
    fn set_stop(is_wanted: bool) {
        bindings::set_stop(is_wanted);
    }

    #[pyfunction]
    fn read_run(folder: PathBuf) -> PyResult<String> {
        bindings::run_as_json(&folder).map_err(raised)
    }

    #[pyfunction]
    fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bindings::run_command(arguments))
    }

    #[pyclass]
    struct Optimiser(evoply::Optimiser);

    #[pymethods]
    impl Optimiser {
        #[new]
        fn new(config: &str) -> PyResult<Self> {
            evoply::Optimiser::new(&toml_of(config)?).map(Self).map_err(raised)
        }

        #[staticmethod]
        fn restore(state: &str) -> PyResult<Self> {
            evoply::Optimiser::from_json(state).map(Self).map_err(raised)
        }

        fn save(&self) -> PyResult<String> {
            self.0.to_json().map_err(raised)
        }

        fn ask(&mut self) -> Vec<String> {
            self.0.ask().iter().map(evoply::Pairing::to_json).collect()
        }

        fn tell(&mut self, answers: Vec<String>) -> PyResult<()> {
            let results: Result<Vec<_>, _> =
                answers.iter().map(|line| Played::from_json(line)).collect();
            results.and_then(|results| self.0.tell(&results)).map_err(raised)
        }

        fn weights(&self) -> Vec<(String, f64)> {
            self.0.weights()
        }

        fn games(&self) -> u64 {
            self.0.games()
        }
    }

    #[pyclass]
    struct Surface(bindings::Surface);

    #[pymethods]
    impl Surface {
        #[new]
        fn new(table: &str) -> PyResult<Self> {
            bindings::Surface::new(&toml_of(table)?).map(Self).map_err(raised)
        }

        fn parameters(&self) -> Vec<(String, f64, f64, f64)> {
            self.0.parameters().into_iter().map(|it| (it.name, it.start, it.min, it.max)).collect()
        }

        fn elo(&self, weights: Vec<f64>) -> f64 {
            self.0.elo(&weights)
        }

        fn play(&self, a: Vec<f64>, b: Vec<f64>, seed: u64) -> [f64; 2] {
            self.0.play(&a, &b, seed).map(|half_points| f64::from(half_points) / 2.0)
        }
    }
}
