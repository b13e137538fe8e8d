//! What checks and runs the files as edited: the game's library, or a dry run.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use carrot_signals_assets::{
    Catalogue, Context, Documents, DryRun, Report, SignalLibrary, ValueShape,
};

pub(crate) struct Host<C: Context + ?Sized + 'static> {
    pub library: SignalLibrary<C>,
    /// What plays the part of the game for `library`, if anything does.
    pub dry_run: Option<DryRun>,
    /// Those in the folder's catalogue, and the revision of the documents that they were read for.
    shapes: RefCell<(u64, BTreeMap<String, ValueShape>)>,
}

impl<C: Context + ?Sized> Host<C> {
    pub fn new(library: &SignalLibrary<C>, dry_run: Option<DryRun>) -> Rc<Self> {
        Rc::new(Self { library: library.clone(), dry_run, shapes: RefCell::default() })
    }

    pub fn load(&self, documents: &Documents) -> Result<Report, Report> {
        match &self.dry_run {
            Some(run) => run.load(documents),
            None => self.library.load(documents),
        }
    }

    pub fn check_documents(&self, documents: &Documents) -> Report {
        match &self.dry_run {
            Some(run) => documents.check(run.catalogue.as_ref()),
            None => self.library.check_documents(documents),
        }
    }

    /// The shapes that forms are built from are those that the game last exported.
    pub fn catalogue(&self) -> Catalogue {
        if let Some(run) = &self.dry_run {
            return run.catalogue.clone().unwrap_or_default();
        }
        let (documents, (read_for, shapes)) = (self.documents(), &mut *self.shapes.borrow_mut());
        if *read_for != documents.revision() {
            let exported = documents.root().and_then(|root| Catalogue::in_folder(root).ok()?);
            (*read_for, *shapes) = (documents.revision(), exported.unwrap_or_default().shapes);
        }
        Catalogue { shapes: shapes.clone(), ..self.library.catalogue_without_shapes() }
    }

    pub fn documents(&self) -> Documents {
        self.library.documents()
    }

    pub fn is_current(&self) -> bool {
        self.library.is_current()
    }

    pub fn revision(&self) -> u64 {
        self.library.revision()
    }
}
