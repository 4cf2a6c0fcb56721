//! Tunes a game engine's evaluation weights with a genetic algorithm.
#![allow(dead_code, unused_imports)]

mod arena;
mod book;
mod cli;
mod digest;
mod engine;
mod error;
mod experiment;
mod files;
mod game;
mod games;
mod import;
mod interrupt;
mod optimise;
mod player;
mod records;
mod report;
mod run;
mod search;
mod seed;
mod stats;
mod tune;
mod web;
mod weights;

pub use cli::run_command_line;
