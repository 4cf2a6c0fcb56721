//! Tests of the `evoply` binary, in one crate so that they link once.

mod apply;
mod book;
mod compatibility;
mod engine;
mod events;
mod evidence;
mod explain;
mod export;
mod games_files;
mod init;
#[cfg(unix)]
mod kit;
mod limits;
mod matches;
mod moved;
mod optimisers;
// Their fake engines and referees are shell scripts.
#[cfg(unix)]
mod outside;
mod play;
mod records;
mod report;
mod search;
mod stopped;
mod structure;
mod studies;
mod support;
mod tables;
mod target;
mod tune;
