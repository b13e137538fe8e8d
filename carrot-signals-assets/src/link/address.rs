//! Where the socket of an asset folder is, and who may open it.

use std::{
    hash::Hasher,
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use interprocess::{
    ConnectWaitMode,
    local_socket::{
        ConnectOptions, GenericFilePath, Listener, ListenerNonblockingMode, ListenerOptions, Name,
        Stream, ToFsName,
    },
};

use super::{LinkError, Peer};
use crate::Error;

/// Connecting waits only if a stopped game has let its backlog fill.
const CONNECT_TIMEOUT: Duration = Duration::from_millis(50);

#[derive(Clone, Debug)]
pub struct Address {
    /// As the user spelt it.
    pub folder: PathBuf,
    pub socket: PathBuf,
}

impl Address {
    pub fn of(folder: &Path) -> Result<Self, LinkError> {
        Self::among(&system::sockets(), folder)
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
        system::make_private(&self.socket)?;
        let options = ConnectOptions::new().name(self.name()?);
        let connected = options.wait_mode(ConnectWaitMode::Timeout(CONNECT_TIMEOUT)).connect_sync();
        connected.map_err(|error| match error.kind() {
            ErrorKind::NotFound => LinkError::NoGame(self.folder.clone()),
            ErrorKind::ConnectionRefused => LinkError::Stale(self.folder.clone()),
            ErrorKind::WouldBlock | ErrorKind::TimedOut => LinkError::Stalled(Peer::Game),
            _ => self.failure(error),
        })
    }

    pub fn listen(&self) -> Result<Listener, LinkError> {
        system::make_private(&self.socket)?;
        let _turn = system::take_turn(&self.socket).map_err(|error| self.failure(error))?;
        match self.connect() {
            Ok(_) | Err(LinkError::Stalled(_)) => {
                Err(LinkError::AlreadyLinked(self.folder.clone()))
            }
            Err(LinkError::NoGame(_) | LinkError::Stale(_)) => {
                let options = ListenerOptions::new().name(self.name()?).try_overwrite(true);
                let options = options.nonblocking(ListenerNonblockingMode::Accept);
                let listener = system::restrict(options).and_then(ListenerOptions::create_sync);
                listener.map_err(|error| self.failure(error))
            }
            Err(error) => Err(error),
        }
    }

    pub fn failure(&self, error: io::Error) -> LinkError {
        Error::at(&self.socket)(error).into()
    }

    fn name(&self) -> Result<Name<'_>, LinkError> {
        self.socket.as_path().to_fs_name::<GenericFilePath>().map_err(|error| self.failure(error))
    }
}

/// The folder of sockets keeps other users out, since not every Unix heeds a socket's own mode.
#[cfg(unix)]
mod system {
    use std::{
        env,
        fs::{DirBuilder, File},
        os::unix::fs::{DirBuilderExt, MetadataExt},
    };

    use rustix::process::geteuid;

    use super::*;

    /// Not `TMPDIR` or `XDG_RUNTIME_DIR`, which differ between a terminal, an IDE and a launcher.
    pub fn sockets() -> PathBuf {
        let chosen = env::var_os("CARROT_LINK_DIR").filter(|it| !it.is_empty());
        chosen.unwrap_or_else(|| format!("/tmp/carrot-{}", geteuid().as_raw()).into()).into()
    }

    pub fn make_private(socket: &Path) -> Result<(), LinkError> {
        let sockets = folder_of(socket);
        DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(sockets)
            .map_err(Error::at(sockets))?;
        let found = sockets.symlink_metadata().map_err(Error::at(sockets))?;
        let is_ours = found.is_dir() && found.uid() == geteuid().as_raw();
        let is_private = is_ours && found.mode() & 0o077 == 0;
        if is_private { Ok(()) } else { Err(LinkError::NotPrivate(sockets.to_owned())) }
    }

    /// Or else two games that start together could each take the other's socket for a stale one.
    pub fn take_turn(socket: &Path) -> io::Result<impl Sized> {
        let sockets = File::open(folder_of(socket))?;
        sockets.lock().map(|()| sockets)
    }

    pub fn restrict(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
        Ok(options)
    }

    fn folder_of(socket: &Path) -> &Path {
        socket.parent().expect("a socket's path is a folder and a name")
    }
}

/// A named pipe has its own access list, refuses other machines, and goes with its process.
#[cfg(windows)]
mod system {
    use interprocess::os::windows::{
        local_socket::ListenerOptionsExt, security_descriptor::SecurityDescriptor,
    };

    use super::*;

    pub fn sockets() -> PathBuf {
        r"\\.\pipe\".into()
    }

    pub fn make_private(_: &Path) -> Result<(), LinkError> {
        Ok(())
    }

    pub fn take_turn(_: &Path) -> io::Result<impl Sized> {
        Ok(())
    }

    pub fn restrict(options: ListenerOptions<'_>) -> io::Result<ListenerOptions<'_>> {
        let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
        Ok(options.security_descriptor(owner_only))
    }
}
