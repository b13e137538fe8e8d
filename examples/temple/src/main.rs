//! Exports the temple's catalogue.

use std::{error::Error, path::Path};

use carrot_signals_assets::Catalogue;

fn main() -> Result<(), Box<dyn Error>> {
    let path = Path::new(temple::SIGNALS_FOLDER).join(Catalogue::FILE_NAME);
    Ok(temple::start()?.catalogue().save(path)?)
}
