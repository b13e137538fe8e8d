//! A named pipe, and a file in the user's profile that says which.
//!
//! Any user can take a pipe's name, and it stays taken until the last tool lets go. So each link
//! has a new one. The game holds the file open, which shows that the pipe is its own.

use std::{
    env,
    fs::{self, File},
    hash::{BuildHasher, RandomState},
    io::{self, ErrorKind, Write},
    os::windows::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    time::Duration,
};

use interprocess::{
    ConnectWaitMode,
    local_socket::{
        self, GenericFilePath, ListenerNonblockingMode, ListenerOptions, Stream, prelude::*,
    },
    os::windows::{
        local_socket::ListenerOptionsExt, named_pipe::DuplexPipeStream,
        security_descriptor::SecurityDescriptor,
    },
};
use widestring::U16CString;
use winsafe::{HACCESSTOKEN, TokenInfo, co};

use super::{LinkError, address::Address};
use crate::Error;

pub struct Listener {
    /// Dropped first, so that it never names a pipe that has gone.
    _file: File,
    pipe: local_socket::Listener,
}

pub fn sockets() -> io::Result<PathBuf> {
    let profile = env::home_dir().ok_or_else(|| io::Error::other("the user has no profile"))?;
    Ok(profile.join(r"AppData\Local\carrot"))
}

/// It inherits the profile's access list.
pub fn make_private(sockets: &Path) -> Result<(), LinkError> {
    Ok(fs::create_dir_all(sockets).map_err(Error::at(sockets))?)
}

pub fn connect(file: &Path) -> io::Result<Stream> {
    match File::options().read(true).share_mode(co::FILE_SHARE::READ.raw()).open(file) {
        Err(error) if is_held(&error) => {}
        Err(error) => return Err(error),
        // A power cut left it, and anyone may have taken the name since.
        Ok(_) => return Err(ErrorKind::ConnectionRefused.into()),
    }
    // A local socket would ignore the wait mode, and wait until the game next polls.
    let at_once = ConnectWaitMode::Timeout(Duration::ZERO);
    let name = fs::read_to_string(file)?;
    let pipe = DuplexPipeStream::connect_by_path_with_wait_mode(name.as_str(), at_once)?;
    Ok(Stream::NamedPipe(pipe.into()))
}

pub fn listen(address: &Address) -> io::Result<Listener> {
    let name = format!(r"\\.\pipe\carrot-{:016x}", RandomState::new().hash_one(()));
    let access = U16CString::from_str_truncate(access_list()?);
    let pipe = ListenerOptions::new()
        .name(name.as_str().to_fs_name::<GenericFilePath>()?)
        .security_descriptor(SecurityDescriptor::deserialize(&access)?)
        .nonblocking(ListenerNonblockingMode::Accept)
        .create_sync()?;
    let mut file = File::options()
        .write(true)
        .create(true)
        .truncate(true)
        .share_mode(co::FILE_SHARE::READ.raw())
        .custom_flags(co::FILE_FLAG::DELETE_ON_CLOSE.raw())
        .open(&address.socket)
        .map_err(|error| if is_held(&error) { ErrorKind::AddrInUse.into() } else { error })?;
    file.write_all(name.as_bytes())?;
    Ok(Listener { _file: file, pipe })
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    listener.pipe.accept()
}

/// Or else closing would queue behind every pipe whose peer has stopped reading. Nothing here can
/// end a read that is waiting: the peer's last packet does.
pub fn hang_up(Stream::NamedPipe(pipe): &Stream) {
    pipe.inner().assume_flushed();
}

fn is_held(error: &io::Error) -> bool {
    error.raw_os_error() == Some(co::ERROR::SHARING_VIOLATION.raw() as i32)
}

/// It names the user and not the pipe's owner, which is a group if the game runs as administrator.
pub fn access_list() -> io::Result<String> {
    let token = HACCESSTOKEN::GetCurrentProcessToken();
    let found = token.GetTokenInformation(co::TOKEN_INFORMATION_CLASS::User);
    let TokenInfo::User(found) = found.map_err(io::Error::other)? else {
        unreachable!("the user was asked for")
    };
    // winsafe would free these few bytes with the wrong size.
    let user = Box::leak(found).User.Sid().expect("a token has a user");
    Ok(format!("D:P(A;;GA;;;{user})"))
}
