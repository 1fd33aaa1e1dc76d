//! One line from the arena: a JSON object, cut into its fields. This needs no crate.

use std::collections::HashMap;
use std::mem::take;

pub struct Message(HashMap<String, String>);

impl Message {
    pub fn parse(line: &str) -> Self {
        let (mut fields, mut key, mut token) = (HashMap::new(), String::new(), String::new());
        let (mut characters, mut quoted, mut depth) = (line.chars(), false, 0);
        while let Some(character) = characters.next() {
            match character {
                '"' => quoted = !quoted,
                '\\' => token.extend(characters.next()),
                _ if quoted => token.push(character),
                ':' if depth == 1 => key = take(&mut token),
                ',' | '}' if depth == 1 => drop(fields.insert(take(&mut key), take(&mut token))),
                '{' | '[' => depth += 1,
                '}' | ']' => depth -= 1,
                ' ' => {}
                _ => token.push(character),
            }
        }
        Self(fields)
    }

    pub fn text(&self, key: &str) -> &str {
        self.0.get(key).map_or("", String::as_str)
    }

    pub fn number(&self, key: &str) -> i32 {
        self.numbers(key)[0]
    }

    pub fn numbers(&self, key: &str) -> Vec<i32> {
        self.text(key).split(',').map(|item| item.parse().expect("a whole number")).collect()
    }
}
