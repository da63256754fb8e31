//! The values of a `.dp` program, each one machine word.

use std::hash::BuildHasher;
use std::ops::Range;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Fault;
use crate::field::Rational;

/// The longest numerator or denominator: about a million digits.
pub const MAX_NUMBER_BITS: usize = 3_400_000;
/// The most memory that a program's distinct fractions and lists may take.
const MAX_POOL_BYTES: usize = 1 << 30;
/// Words from here on stand for entries of the pool.
const POOLED: i64 = 1 << 62;
/// Words from here on hold a fraction: 31 bits of numerator, then 30 of denominator.
const FRACTIONS: i64 = 3 << 61;
const PART: i64 = 1 << 30;

/// An integer within 2^62 of 0 as itself, a short fraction packed, or the place of any other value
/// in the [`Pool`]. Equal values have equal words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Word(i64);

impl Word {
    pub const ZERO: Self = Self(0);
    /// No value has any of these words.
    pub const UNUSED: Range<i64> = POOLED + (1 << 40)..FRACTIONS;

    /// An integer known to be far within the range.
    #[inline]
    pub fn small(value: i64) -> Self {
        Self(value)
    }

    #[inline]
    pub fn fitting(value: i64) -> Option<Self> {
        (-POOLED..POOLED).contains(&value).then_some(Self(value))
    }

    #[inline]
    pub fn integer(self) -> Option<i64> {
        (self.0 < POOLED).then_some(self.0)
    }

    #[inline]
    pub fn bits(self) -> i64 {
        self.0
    }

    pub fn from_bits(bits: i64) -> Self {
        Self(bits)
    }
}

impl From<bool> for Word {
    #[inline]
    fn from(truth: bool) -> Self {
        Self(truth.into())
    }
}

/// What went wrong with an operation, before its place is known.
#[derive(Debug)]
pub(super) struct Problem(pub String, pub &'static str);

impl Problem {
    pub fn at(self, span: &Range<usize>) -> Fault {
        Fault::new(span.clone(), self.0, self.1)
    }

    pub fn too_long() -> Self {
        Self(
            "this number is past the limit of a million digits".into(),
            "keep it small, for instance with `%`",
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Entry {
    Number(Rational),
    List(Rc<[Word]>),
}

/// Each distinct fraction, big integer and list, once.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool {
    entries: Vec<Entry>,
    index: HashTable<u32>,
    bytes: usize,
    /// The items of each long list that has been searched.
    sets: FxHashMap<Word, FxHashSet<Word>>,
}

impl Pool {
    pub fn number(&mut self, value: Rational) -> Result<Word, Problem> {
        let value = value.reduced();
        let bits = match value.small_parts() {
            Some((integer, 1)) if Word::fitting(integer).is_some() => return Ok(Word(integer)),
            Some((top, bottom)) if top.abs() < PART && bottom < PART => {
                return Ok(Word(FRACTIONS + (top + PART) * PART + bottom));
            }
            Some(_) => 0,
            None => value.bits(),
        };
        if bits > MAX_NUMBER_BITS {
            return Err(Problem::too_long());
        }
        self.intern(Entry::Number(value), bits / 4)
    }

    pub fn list(&mut self, items: &[Word]) -> Result<Word, Problem> {
        self.intern(Entry::List(items.into()), size_of_val(items))
    }

    fn intern(&mut self, entry: Entry, bytes: usize) -> Result<Word, Problem> {
        let (hash, entries) = (FxBuildHasher.hash_one(&entry), &mut self.entries);
        if let Some(&place) = self.index.find(hash, |&place| entries[place as usize] == entry) {
            return Ok(Word(POOLED + i64::from(place)));
        }
        self.bytes += bytes + 2 * size_of::<Entry>();
        if self.bytes > MAX_POOL_BYTES {
            return Err(Problem(
                "the program's numbers and lists are past the limit of 1 GB".into(),
                "try a smaller instance",
            ));
        }
        self.index.insert_unique(hash, entries.len() as u32, |&place| {
            FxBuildHasher.hash_one(&entries[place as usize])
        });
        entries.push(entry);
        Ok(Word(POOLED + entries.len() as i64 - 1))
    }

    fn entry(&self, word: Word) -> Option<&Entry> {
        self.entries.get(usize::try_from(word.0.checked_sub(POOLED)?).ok()?)
    }

    pub fn as_number(&self, word: Word) -> Result<Rational, Problem> {
        match self.entry(word) {
            None if word.0 >= FRACTIONS => {
                Ok(Rational::small((word.0 - FRACTIONS) / PART - PART, word.0 % PART))
            }
            None => Ok(Rational::small(word.0, 1)),
            Some(Entry::Number(number)) => Ok(number.clone()),
            Some(Entry::List(_)) => Err(Problem(
                format!("a number is needed here, but this is the list {}", self.show(word)),
                "pick an item with `[i]`, or use `sum(...)`",
            )),
        }
    }

    /// The length of a number that is too long for its word, and otherwise 0.
    pub fn bits(&self, word: Word) -> usize {
        if let Some(Entry::Number(number)) = self.entry(word) { number.bits() } else { 0 }
    }

    pub fn try_list(&self, word: Word) -> Option<&Rc<[Word]>> {
        if let Entry::List(items) = self.entry(word)? { Some(items) } else { None }
    }

    pub fn as_list(&self, word: Word) -> Result<&Rc<[Word]>, Problem> {
        self.try_list(word).ok_or_else(|| {
            Problem(
                format!("a list is needed here, but this is the number {}", self.show(word)),
                "write a list as `[a, b]`, or a range as `a..b`",
            )
        })
    }

    pub fn contains(&mut self, list: Word, item: Word) -> Result<bool, Problem> {
        const SHORT: usize = 32;
        let items = Rc::clone(self.as_list(list)?);
        if items.len() <= SHORT {
            return Ok(items.contains(&item));
        }
        Ok(self.sets.entry(list).or_insert_with(|| items.iter().copied().collect()).contains(&item))
    }

    /// As in Python, everything is true but 0 and the empty list.
    #[inline]
    pub fn is_true(&self, word: Word) -> bool {
        word.integer().map_or_else(
            || self.try_list(word).is_none_or(|items| !items.is_empty()),
            |value| value != 0,
        )
    }

    /// The value as it would be typed, cut short if it is a long list.
    pub fn show(&self, word: Word) -> String {
        self.show_within(word, 3)
    }

    fn show_within(&self, word: Word, depth: usize) -> String {
        const SHOWN: usize = 12;
        match self.try_list(word) {
            None => self.as_number(word).expect("not a list").to_string(),
            Some(items) => {
                let shown = if depth == 0 { 0 } else { SHOWN };
                let texts = items.iter().take(shown).map(|&item| self.show_within(item, depth - 1));
                let texts: Vec<String> =
                    texts.chain((items.len() > shown).then(|| "...".into())).collect();
                format!("[{}]", texts.join(", "))
            }
        }
    }
}
