//! Does the arithmetic of a tape, once for all the states that share it.

use std::hash::BuildHasher;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::forms::{Form, Forms, Target};
use super::pool::Pool;
use crate::system::{Goal, Shapes};

/// Templates are forgotten once their tapes hold this many steps.
const MAX_CACHED_STEPS: usize = 1 << 20;
/// Past this many templates, one is kept only when its tape comes again: most never do.
const ALWAYS_KEPT: usize = 1 << 10;
const SIGHTINGS: usize = 1 << 16;

/// The rows of one state: for each, its shape and its targets.
#[derive(Debug)]
pub(super) struct Equation {
    pub goal: Goal,
    pub rows: Vec<(u32, Vec<Target>)>,
    /// Which of the tape's choices these rows are the options of.
    pub choice: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Template {
    tape: Box<[i64]>,
    pub main: Equation,
    /// One for each choice on the tape.
    pub nested: Vec<Equation>,
}

/// A row's shape and targets. `own` is the target that stands for the row's own state.
fn row(
    Form { constant, terms }: Form,
    own: Option<Target>,
    shapes: &mut Shapes,
) -> (u32, Vec<Target>) {
    let mut terms = terms.into_iter().peekable();
    let own = terms.next_if(|(target, _)| Some(*target) == own).map(|(_, factor)| factor);
    let (targets, factors): (_, Vec<_>) = terms.unzip();
    (shapes.intern(&constant, &own.unwrap_or_default(), &factors), targets)
}

impl Template {
    pub fn new(tape: &[i64], pool: &Pool, forms: &mut Forms, shapes: &mut Shapes) -> Self {
        let (form, mut choices) = forms.run(tape, pool);
        let own = Some(Target::Mention(0));
        let main = match form.terms[..] {
            // c + k max(a, b) is max(c + k a, c + k b), and needs no extra state.
            [(Target::Nested(choice), ref scale)] if scale.sign().is_gt() => {
                let (goal, options) = &mut choices[choice as usize];
                let shifted = options.drain(..).map(|mut option| {
                    option.constant = &form.constant + &(scale * &option.constant);
                    option.terms.iter_mut().for_each(|(_, factor)| *factor = scale * factor);
                    row(option, own, shapes)
                });
                Equation { goal: *goal, rows: shifted.collect(), choice: Some(choice) }
            }
            _ => Equation { goal: Goal::Min, rows: vec![row(form, own, shapes)], choice: None },
        };
        let nested = (0..).zip(choices).map(|(choice, (goal, options))| {
            let rows = options.into_iter().map(|option| row(option, None, shapes)).collect();
            Equation { goal, rows, choice: Some(choice) }
        });
        Self { tape: tape.into(), main, nested: nested.collect() }
    }
}

/// The templates of recent tapes.
#[derive(Default)]
pub(super) struct Templates {
    forms: Forms,
    by_tape: HashTable<Rc<Template>>,
    /// Parts of the hashes of tapes that were not kept.
    seen: Vec<u16>,
    cached_steps: usize,
    /// For each unknown, the template of its latest state: usually the right one again.
    latest: Vec<Option<Rc<Template>>>,
}

impl Templates {
    #[inline]
    pub fn get(
        &mut self,
        unknown: usize,
        tape: &[i64],
        pool: &Pool,
        shapes: &mut Shapes,
    ) -> &Rc<Template> {
        if self.latest.len() <= unknown {
            self.latest.resize(unknown + 1, None);
        }
        let known = self.latest[unknown].take().filter(|latest| *latest.tape == *tape);
        let template = known.unwrap_or_else(|| self.find(tape, pool, shapes));
        self.latest[unknown].insert(template)
    }

    #[inline(never)]
    fn find(&mut self, tape: &[i64], pool: &Pool, shapes: &mut Shapes) -> Rc<Template> {
        let hash = FxBuildHasher.hash_one(tape);
        if let Some(template) = self.by_tape.find(hash, |template| *template.tape == *tape) {
            return Rc::clone(template);
        }
        let template = Rc::new(Template::new(tape, pool, &mut self.forms, shapes));
        if self.by_tape.len() >= ALWAYS_KEPT {
            self.seen.resize(SIGHTINGS, 0);
            let (place, mark) = (hash as usize % SIGHTINGS, (hash >> 32) as u16);
            if std::mem::replace(&mut self.seen[place], mark) != mark {
                return template;
            }
        }
        self.cached_steps += tape.len();
        if self.cached_steps > MAX_CACHED_STEPS {
            self.by_tape.clear();
            self.cached_steps = tape.len();
        }
        self.by_tape
            .insert_unique(hash, Rc::clone(&template), |old| FxBuildHasher.hash_one(&old.tape));
        template
    }
}
