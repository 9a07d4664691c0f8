//! Ties a proof to the table that it is about.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::table::Table;
use crate::table::proof::{CodeProof, Seal};

impl Table {
    /// Marks the table's figures as proved. One of constants alone has no code.
    pub(crate) fn seal(&mut self, code: Option<CodeProof>) {
        self.seal = Seal(Some((self.fingerprint(), code)));
    }

    /// Whether this process proved the figures, and nothing that they rest on has changed since.
    pub(crate) fn is_sealed(&self) -> bool {
        self.seal.0.is_some_and(|(fingerprint, _)| fingerprint == self.fingerprint())
    }

    /// The proof of a sealed table's code.
    pub(crate) fn code_proof(&self) -> Option<CodeProof> {
        self.seal.0?.1
    }

    fn fingerprint(&self) -> u64 {
        let Self { expression, float_type, measure, weight, partition, constants, .. } = self;
        let mut hasher = DefaultHasher::new();
        let mut add = |json: serde_json::Result<Vec<u8>>| json.ok().hash(&mut hasher);
        add(serde_json::to_vec(&(expression, float_type, measure, weight, partition, constants)));
        add(serde_json::to_vec(&(self.constant_term, &self.fix, &self.exact_at, &self.formats)));
        self.pieces.iter().for_each(|piece| add(serde_json::to_vec(piece)));
        hasher.finish()
    }
}
