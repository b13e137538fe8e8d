//! Where a game and its tools meet, given the asset folder.

use std::{
    hash::Hasher,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use interprocess::local_socket::Stream;

use super::{
    LinkError, Peer,
    system::{self, Listener},
};
use crate::Error;

#[derive(Clone, Debug)]
pub struct Address {
    /// As the user spelt it.
    pub folder: PathBuf,
    /// On Windows, a file that names the pipe.
    pub socket: PathBuf,
}

impl Address {
    pub fn of(folder: &Path) -> Result<Self, LinkError> {
        Self::among(&system::sockets().map_err(Error::at(folder))?, folder)
    }

    /// The socket is not in the asset folder, where it would be shipped, and where its path could
    /// pass the limit of about 100 bytes.
    pub fn among(sockets: &Path, folder: &Path) -> Result<Self, LinkError> {
        // Unlike std's hasher, this one is the same in every build.
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(
            folder.canonicalize().map_err(Error::at(folder))?.as_os_str().as_encoded_bytes(),
        );
        let socket = sockets.join(format!("carrot-{:016x}", hasher.finish()));
        Ok(Self { folder: folder.to_owned(), socket })
    }

    pub fn connect(&self) -> Result<Stream, LinkError> {
        system::make_private(self.sockets())?;
        system::connect(&self.socket).map_err(|error| match error.kind() {
            ErrorKind::NotFound => LinkError::NoGame(self.folder.clone()),
            ErrorKind::ConnectionRefused => LinkError::Stale(self.folder.clone()),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => LinkError::Stalled(Peer::Game),
            _ => self.failure(error),
        })
    }

    /// Accepting from it never waits.
    pub fn listen(&self) -> Result<Listener, LinkError> {
        system::make_private(self.sockets())?;
        system::listen(self).map_err(|error| match error.kind() {
            ErrorKind::AddrInUse => LinkError::AlreadyLinked(self.folder.clone()),
            _ => self.failure(error),
        })
    }

    pub fn sockets(&self) -> &Path {
        self.socket.parent().expect("a socket's path is a folder and a name")
    }

    pub fn failure(&self, error: io::Error) -> LinkError {
        Error::at(&self.socket)(error).into()
    }
}
