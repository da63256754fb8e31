//! The files beside a `.tra` file: its states' values, its labels and its rewards.

use std::path::{Path, PathBuf};

use super::{Model, check_count};
use crate::field::Rational;
use crate::problems::Refusal;
use crate::problems::chain::Edge;
use crate::problems::lines::{Line, for_each_line};
use crate::problems::source::open_file;

/// Hands `visit` each line of a file beside the transitions.
fn each_line_of(
    path: &Path,
    visit: impl FnMut(Line) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    let (name, file) = open_file(path)?;
    for_each_line(&name, file, visit)
}

impl Model {
    pub(super) fn read_files_beside(&mut self, path: &Path) -> Result<(), Refusal> {
        let beside = |number: &str, extension: &str| {
            let named = |extension: String| {
                let mut name = path.file_stem().unwrap_or_default().to_owned();
                name.push(format!("{number}.{extension}"));
                path.with_file_name(name)
            };
            [extension.into(), extension.to_uppercase()]
                .map(named)
                .into_iter()
                .find(|path| path.exists())
        };
        if let Some(path) = beside("", "sta") {
            self.read_states(&path)?;
        }
        if let Some(path) = beside("", "lab") {
            self.read_labels(&path)?;
        }
        // Numbered rewards belong to another model if one has that name.
        let numbers = (1..)
            .map(|number: u32| number.to_string())
            .take_while(|number| beside(number, "tra").is_none());
        for number in [String::new()].into_iter().chain(numbers) {
            let files = [beside(&number, "srew"), beside(&number, "trew")];
            if files != [None, None] {
                self.read_reward(&files, &number)?;
            } else if !number.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// `(x,y)`, then lines such as `7:(1,2)`.
    fn read_states(&mut self, path: &Path) -> Result<(), Refusal> {
        let names = &mut self.draft.chain.names;
        each_line_of(path, |line| {
            if let Some((number, name)) =
                line.text.split_once(':').filter(|_| !line.text.starts_with('#'))
            {
                line.index(
                    number.trim(),
                    names.len()..self.states.min(names.len() + 1),
                    "the next state",
                )?;
                if !names.insert(name.trim().into()) {
                    return Err(Refusal::new("an earlier state has the same values")
                        .remedy("export the model again"));
                }
            }
            Ok(())
        })?;
        check_count(&path.display().to_string(), Some(self.states), names.len())
    }

    /// `0="init" 1="goal"`, then lines such as `7: 0 1`.
    fn read_labels(&mut self, path: &Path) -> Result<(), Refusal> {
        let labels = &mut self.draft.chain.labels;
        each_line_of(path, |line| {
            match line.text.split_once(':') {
                _ if line.text.starts_with('#') => {}
                _ if labels.is_empty() && line.text.contains('"') => {
                    let parts: Vec<&str> = line.text.split('"').collect();
                    for pair in parts.chunks_exact(2) {
                        line.index(
                            pair[0].trim().trim_end_matches('='),
                            labels.len()..labels.len() + 1,
                            "the next label",
                        )?;
                        labels.insert(pair[1].into(), Vec::new());
                    }
                }
                Some((state, numbers)) => {
                    let state = line.index(state.trim(), 0..self.states, "a state")? as u32;
                    for number in numbers.split_ascii_whitespace() {
                        let label = line.index(number, 0..labels.len(), "a label")?;
                        labels[label].push(state);
                    }
                }
                None => {
                    return Err(Refusal::new("this is not a line of labels")
                        .remedy("write `STATE: LABEL LABEL ...`"));
                }
            }
            Ok(())
        })
    }

    /// Adds one reward structure, from its rewards on states and on transitions.
    fn read_reward(&mut self, files: &[Option<PathBuf>; 2], number: &str) -> Result<(), Refusal> {
        let (reward, mut name) = (self.draft.chain.rewards.len(), format!("reward{number}"));
        self.draft.edges.iter_mut().for_each(|edge| edge.costs.push(Rational::ZERO));
        for (path, on_states) in
            files.iter().zip([true, false]).filter_map(|(path, kind)| Some((path.as_ref()?, kind)))
        {
            let (mut promised, mut found) = (None, 0);
            each_line_of(path, |line| {
                let words: Vec<&str> = line.text.split_ascii_whitespace().collect();
                if line.text.starts_with('#') {
                    name = line.text.split('"').nth(1).map_or(name.clone(), String::from);
                } else if promised.is_none() {
                    line.index(words[0], self.states..self.states + 1, "the number of states")?;
                    promised = Some(line.index(
                        words[words.len() - 1],
                        0..usize::MAX,
                        "the number of rewards",
                    )?);
                } else {
                    found += 1;
                    self.add_reward(line, &words, reward, on_states)?;
                }
                Ok(())
            })?;
            check_count(&path.display().to_string(), promised, found)?;
        }
        self.draft.chain.rewards.push(name);
        Ok(())
    }

    fn add_reward(
        &mut self,
        line: Line,
        words: &[&str],
        reward: usize,
        on_state: bool,
    ) -> Result<(), Refusal> {
        let (first, last, value) = match (on_state, words) {
            (true, [state, value]) => {
                let state = line.index(state, 0..self.states, "a state")? as u32;
                ([state, 0, 0], [state, u32::MAX, u32::MAX], value)
            }
            (true, _) => {
                return Err(
                    Refusal::new("this is not a state's reward").remedy("write `STATE VALUE`")
                );
            }
            (false, _) => self.step(line, words).map(|(step, rest)| (step, step, &rest[0]))?,
        };
        let (edges, value) = (&mut self.draft.edges, line.number(value)?);
        let key = |edge: &Edge| [edge.from, edge.action, edge.to];
        let matching = edges.partition_point(|edge| key(edge) < first)
            ..edges.partition_point(|edge| key(edge) <= last);
        if matching.is_empty() && !on_state {
            return Err(Refusal::new("the model has no such transition")
                .remedy("export the rewards and the transitions together"));
        }
        edges[matching]
            .iter_mut()
            .for_each(|edge| edge.costs[reward] = &edge.costs[reward] + &value);
        Ok(())
    }
}
