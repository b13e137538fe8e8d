//! From a file's bytes to its text, and back in the same encoding.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8};

use crate::{Code, MAX_FILE_BYTES};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Source {
    pub text: String,
    /// The encoding that a byte-order mark announced.
    mark: Option<&'static Encoding>,
    /// Why `text` is not, or not exactly, what the file holds.
    pub failure: Option<(Code, String)>,
}

impl Source {
    pub fn read(path: &Path) -> Self {
        match read_bytes(path) {
            Ok(bytes) => Self::decode(&bytes),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Self::too_large(),
            Err(error) => Self::failed(Code::Unreadable, format!("cannot be read: {error}")),
        }
    }

    pub fn decode(bytes: &[u8]) -> Self {
        if bytes.len() > MAX_FILE_BYTES {
            return Self::too_large();
        }
        let (text, _, is_malformed) = UTF_8.decode(bytes);
        // UTF-32, and UTF-16 without its mark, decode without complaint but full of zeros.
        let symptom = match (is_malformed, text.contains('\0')) {
            (true, _) => Some("is"),
            (_, true) => Some("holds zero bytes, so it is damaged or"),
            _ => None,
        };
        let failure = symptom.map(|symptom| {
            let reason = "in an encoding other than UTF-8, or UTF-16 with a byte-order mark";
            (Code::Encoding, format!("{symptom} {reason}; save it again as UTF-8"))
        });
        let mark = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        Self { text: text.into_owned(), mark, failure }
    }

    fn too_large() -> Self {
        Self::failed(Code::Limit, "is larger than 16 MiB; split it into several files".into())
    }

    fn failed(code: Code, reason: String) -> Self {
        Self { failure: Some((code, reason)), ..Self::default() }
    }

    #[cfg(feature = "edit")]
    pub fn with_text(&self, text: String) -> Self {
        Self { text, mark: self.mark, failure: None }
    }

    #[cfg(feature = "edit")]
    pub fn encode(&self) -> Vec<u8> {
        use encoding_rs::{UTF_16BE, UTF_16LE};
        let mark = if self.mark.is_some() { "\u{feff}" } else { "" };
        // encoding_rs reads UTF-16 but does not write it.
        let units = mark.encode_utf16().chain(self.text.encode_utf16());
        match self.mark {
            Some(encoding) if encoding == UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            Some(encoding) if encoding == UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            _ => [mark, &self.text].concat().into_bytes(),
        }
    }
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > MAX_FILE_BYTES as u64 {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    File::open(path)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
