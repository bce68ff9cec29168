//! Works out which members can be compiled into a contract.
//!
//! It goes by names alone, and takes a name to mean everything that bears it. So it may find too
//! much, but never too little.

use std::{collections::BTreeSet, path::Path};

use alloy_primitives::map::{HashMap, HashSet};
use foundry_compilers::artifacts::Sources;
use rayon::prelude::*;

use crate::units::{Member, Name, ParsedFile, Part, Role, Unit, UnitKind};

/// A contract, library or interface, or else what a file has outside them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UnitId {
    /// The position in [`Program::files`].
    pub file: usize,
    unit: usize,
}

/// The sources of one compiler run.
pub(crate) struct Program<'a> {
    /// In the order of their paths.
    pub files: Vec<(&'a Path, ParsedFile)>,
    units: HashMap<Name, Vec<UnitId>>,
    members: HashMap<Name, Vec<(UnitId, usize)>>,
    aliases: HashMap<Name, Vec<(usize, Name)>>,
}

/// What can be compiled into one contract.
#[derive(Default)]
pub(crate) struct Reach<'p> {
    /// Each with the unit that declares it.
    pub members: Vec<(UnitId, &'p Member)>,
    pub embeds: BTreeSet<(UnitId, Part)>,
}

impl<'a> Program<'a> {
    /// Returns `None` unless the parser accepts every file.
    pub(crate) fn parse(sources: &'a Sources) -> Option<Self> {
        let parsed = sources.0.par_iter();
        let files = parsed.map(|(path, source)| Some((&**path, ParsedFile::parse(path, &source.content)?)));
        let files: Vec<_> = files.collect::<Option<_>>()?;

        let (units, members, aliases) = Default::default();
        let mut program = Self { files: Vec::new(), units, members, aliases };
        for (file, (_, parsed)) in files.iter().enumerate() {
            for &(alias, original) in &parsed.aliases {
                program.aliases.entry(alias).or_default().push((file, original));
            }
            for (unit, Unit { name, members, .. }) in parsed.units.iter().enumerate() {
                let id = UnitId { file, unit };
                program.units.entry(Name::of(name)).or_default().push(id);
                for (at, member) in members.iter().enumerate() {
                    member.name.inspect(|&name| program.members.entry(name).or_default().push((id, at)));
                }
            }
        }
        Some(Self { files, ..program })
    }

    pub(crate) fn unit(&self, id: UnitId) -> &Unit {
        &self.files[id.file].1.units[id.unit]
    }

    pub(crate) fn path(&self, id: UnitId) -> &'a Path {
        self.files[id.file].0
    }

    /// The contracts, libraries and interfaces of a file.
    pub(crate) fn contracts(&self, file: usize) -> impl Iterator<Item = UnitId> + use<> {
        (1..self.files[file].1.units.len()).map(move |unit| UnitId { file, unit })
    }

    /// What can be compiled into `part` of `contract`, out of the files that `is_visible` marks.
    /// A function that the constructor stores a pointer to is compiled into the runtime code, so
    /// the reach of that code includes the constructor's.
    pub(crate) fn reach(&self, contract: UnitId, part: Part, is_visible: &[bool]) -> Reach<'_> {
        let (open, taken, mentioned, pending, reach) = Default::default();
        let mut search = Search { program: self, is_visible, open, taken, mentioned, pending, reach };
        let is_entry = |role| role == Role::Constructing || (role == Role::Callable && part == Part::Runtime);
        let mut lineage = vec![contract];
        while let Some(unit) = lineage.pop() {
            if search.open(unit, is_entry) {
                lineage.extend(self.unit(unit).bases.iter().flat_map(|&base| search.units_called(base)));
            }
        }
        for file in (0..self.files.len()).filter(|&file| is_visible[file]) {
            search.open(UnitId { file, unit: 0 }, |_| false);
        }
        while let Some(name) = search.pending.pop() {
            search.follow(name);
        }
        search.reach
    }
}

struct Search<'p, 'v> {
    program: &'p Program<'p>,
    is_visible: &'v [bool],
    /// The units whose members can be named: bases, files, and the libraries mentioned so far.
    open: HashSet<UnitId>,
    taken: HashSet<(UnitId, usize)>,
    mentioned: HashSet<Name>,
    /// Names that are mentioned and not yet followed.
    pending: Vec<Name>,
    reach: Reach<'p>,
}

impl Search<'_, '_> {
    /// Returns whether the unit was closed until now.
    fn open(&mut self, unit: UnitId, is_entry: impl Fn(Role) -> bool) -> bool {
        let was_closed = self.open.insert(unit);
        if was_closed {
            for (at, member) in self.program.unit(unit).members.iter().enumerate() {
                let is_mentioned = member.name.is_some_and(|name| self.mentioned.contains(&name));
                if is_mentioned || member.role == Role::Directive || is_entry(member.role) {
                    self.take(unit, at);
                }
            }
        }
        was_closed
    }

    fn take(&mut self, unit: UnitId, at: usize) {
        if !self.taken.insert((unit, at)) {
            return;
        }
        let member = &self.program.unit(unit).members[at];
        self.reach.members.push((unit, member));
        member.mentions.iter().for_each(|&name| self.mention(name));
        for &(name, part) in &member.embeds {
            let contracts = self.units_called(name).into_iter();
            let has_code = |&id: &UnitId| self.program.unit(id).kind != UnitKind::Abstract;
            self.reach.embeds.extend(contracts.filter(has_code).map(|id| (id, part)));
        }
    }

    fn mention(&mut self, name: Name) {
        if self.mentioned.insert(name) {
            self.pending.push(name);
        }
    }

    fn follow(&mut self, name: Name) {
        for &(unit, at) in self.program.members.get(&name).into_iter().flatten() {
            if self.open.contains(&unit) {
                self.take(unit, at);
            }
        }
        for &unit in self.program.units.get(&name).into_iter().flatten() {
            if self.is_visible[unit.file] && self.program.unit(unit).kind == UnitKind::Library {
                self.open(unit, |_| false);
            }
        }
        self.originals(name).into_iter().for_each(|original| self.mention(original));
    }

    fn units_called(&self, name: Name) -> Vec<UnitId> {
        let names = self.originals(name).into_iter();
        let units = names.filter_map(|name| self.program.units.get(&name)).flatten();
        units.copied().filter(|unit| self.is_visible[unit.file]).collect()
    }

    /// `name` and all that it is an alias of.
    fn originals(&self, name: Name) -> Vec<Name> {
        let mut names = vec![name];
        let mut next = 0;
        while let Some(alias) = names.get(next) {
            for &(file, original) in self.program.aliases.get(alias).into_iter().flatten() {
                if self.is_visible[file] && !names.contains(&original) {
                    names.push(original);
                }
            }
            next += 1;
        }
        names
    }
}
