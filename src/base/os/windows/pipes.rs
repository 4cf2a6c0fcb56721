//! Waiting on a child's three pipes at once. Windows cannot poll a pipe, so each has a thread,
//! which rings a common bell whenever it has moved a block.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::Child;
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError, TrySendError};
use std::time::Duration;

const BLOCK_BYTES: usize = 1 << 13;
/// Beyond this many blocks, a program's output waits in its pipe and takes no memory.
const BLOCKS_HELD: usize = 8;

/// A child's streams, each closed by taking it. A write fails rather than blocks.
pub struct Pipes {
    pub stdin: Option<Input>,
    pub stdout: Option<Output>,
    pub stderr: Option<Output>,
    bell: Receiver<()>,
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Self> {
        let (ring, bell) = mpsc::sync_channel(1);
        Ok(Self {
            stdin: child.stdin.take().map(|pipe| Input::to(pipe, ring.clone())).transpose()?,
            stdout: child.stdout.take().map(|pipe| Output::of(pipe, ring.clone())).transpose()?,
            stderr: child.stderr.take().map(|pipe| Output::of(pipe, ring)).transpose()?,
            bell,
        })
    }

    /// Waits for output, or for room in the input. Tells whether stdout and stderr can be read
    /// without blocking.
    pub fn wait(&mut self, longest: Duration, _wants_to_write: bool) -> [bool; 2] {
        if self.ready() == [false; 2] {
            let _ = self.bell.recv_timeout(longest);
        }
        self.ready()
    }

    fn ready(&mut self) -> [bool; 2] {
        [&mut self.stdout, &mut self.stderr].map(|pipe| pipe.as_mut().is_some_and(Output::is_ready))
    }
}

pub struct Input(SyncSender<Vec<u8>>);

impl Input {
    fn to(mut pipe: impl Write + Send + 'static, ring: SyncSender<()>) -> io::Result<Self> {
        let (sender, blocks) = mpsc::sync_channel::<Vec<u8>>(BLOCKS_HELD);
        std::thread::Builder::new().spawn(move || {
            blocks.into_iter().try_for_each(|block| {
                let _ = ring.try_send(());
                pipe.write_all(&block)
            })
        })?;
        Ok(Self(sender))
    }
}

impl Write for Input {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let length = bytes.len().min(BLOCK_BYTES);
        match self.0.try_send(bytes[..length].to_vec()) {
            Ok(()) => Ok(length),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct Output {
    blocks: Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Output {
    fn of(mut pipe: impl Read + Send + 'static, ring: SyncSender<()>) -> io::Result<Self> {
        let (sender, blocks) = mpsc::sync_channel(BLOCKS_HELD);
        std::thread::Builder::new().spawn(move || {
            let mut block = [0; BLOCK_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut block)
                && sender.send(block[..length].to_vec()).is_ok()
            {
                let _ = ring.try_send(());
            }
            drop(sender);
            let _ = ring.try_send(());
        })?;
        Ok(Self { blocks, unread: VecDeque::new() })
    }

    fn is_ready(&mut self) -> bool {
        !self.unread.is_empty()
            || self.blocks.try_recv().map(|block| self.unread = block.into())
                != Err(TryRecvError::Empty)
    }
}

impl Read for Output {
    fn read(&mut self, room: &mut [u8]) -> io::Result<usize> {
        if self.unread.is_empty() {
            self.unread = self.blocks.recv().unwrap_or_default().into();
        }
        self.unread.read(room)
    }
}
