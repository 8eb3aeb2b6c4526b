//! Reads a regular file on every core. One core would spend most of its time faulting in the fresh pages.

use rayon::prelude::*;
use std::io::{self, Read, Seek};
use std::{fs::File, os::unix::fs::FileExt};

const SHARE: usize = 8 << 20;

pub struct Reader(pub File);

impl Read for Reader {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes)
    }

    fn read_exact(&mut self, bytes: &mut [u8]) -> io::Result<()> {
        let start = self.0.stream_position()?;
        let shares = bytes.par_chunks_mut(SHARE).enumerate();
        shares.try_for_each(|(index, share)| self.0.read_exact_at(share, start + (index * SHARE) as u64))?;
        self.0.seek_relative(bytes.len() as i64)
    }
}
