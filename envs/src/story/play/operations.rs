//! Operations on values that need neither a page nor chance.

use crate::story::script::{Dialect, Op};
use crate::story::value::{Doubt, Value};
use std::sync::Arc;

/// In items and characters.
const LARGEST_VALUE: usize = 2000;

pub fn apply(op: Op, operands: &[Value], dialect: Dialect) -> Value {
    // Lists and maps may hold unknown items, as long as nothing compares them.
    let doubt = match op {
        Op::List | Op::Map => None,
        Op::Get | Op::With => match operands {
            [Value::Unknown(doubt), ..] => Some(*doubt),
            _ => operands.get(1).and_then(Value::doubt),
        },
        _ => operands.iter().find_map(Value::doubt),
    };
    if let Some(doubt) = doubt {
        return Value::Unknown(doubt);
    }
    let value = collection(op, operands, dialect).or_else(|| arithmetic(op, operands));
    (value.filter(|value| value.size() <= LARGEST_VALUE)).unwrap_or(Value::Unknown(Doubt::Odd))
}

fn collection(op: Op, operands: &[Value], dialect: Dialect) -> Option<Value> {
    use Value::{Bool, List, Map, Text};
    let is_harlowe = dialect == Dialect::Harlowe;
    Some(match (op, operands) {
        (Op::Not, [one]) => Bool(!one.truth().ok()?),
        (Op::Equal, [a, b]) => Bool(a == b),
        (Op::List, items) => List(items.into()),
        // A set is a map of its items, so that adding one twice changes nothing.
        (Op::Set, items) => {
            let pairs = items.iter().map(|item| Some((item.as_text()?, Bool(true))));
            Map(Arc::new(pairs.collect::<Option<_>>()?))
        }
        (Op::Map, items) => {
            let pairs = items.as_chunks().0.iter();
            let pairs = pairs.map(|[key, value]| Some((key.as_text()?, value.clone())));
            Map(Arc::new(pairs.collect::<Option<_>>()?))
        }
        (Op::Contains, [List(items), item]) => Bool(items.contains(item)),
        (Op::Contains, [Map(map), key]) => Bool(map.contains_key(&key.as_text()?)),
        (Op::Contains, [Text(text), part]) => Bool(text.contains(&*part.as_text()?)),
        (Op::Add | Op::Push, [List(a), List(b)]) => List([&**a, &**b].concat().into()),
        (Op::Subtract | Op::Remove, [List(a), List(b)]) => {
            List(a.iter().filter(|item| !b.contains(item)).cloned().collect())
        }
        (Op::Add | Op::Subtract, [Map(a), Map(b)]) => {
            let mut map = (**a).clone();
            match op {
                Op::Add => map.extend((**b).clone()),
                _ => map.retain(|key, _| !b.contains_key(key)),
            }
            Map(Arc::new(map))
        }
        (Op::Add, [a @ Text(_), b] | [a, b @ Text(_)]) => {
            Value::text(&format!("{}{}", a.as_text()?, b.as_text()?))
        }
        (Op::Get, [Map(map), key]) => match (map.get(&key.as_text()?), &*key.as_text()?) {
            (Some(value), _) => value.clone(),
            (None, "length") if is_harlowe => Value::number(map.len() as f64),
            (None, _) => (!is_harlowe).then_some(Value::Undefined)?,
        },
        (Op::Get, [List(items), Text(key)]) if &**key == "length" => {
            Value::number(items.len() as f64)
        }
        (Op::Get, [Text(text), Text(key)]) if &**key == "length" => {
            Value::number(text.chars().count() as f64)
        }
        (Op::Get, [List(items), key]) => items[index(key, items.len(), is_harlowe)?].clone(),
        (Op::With, [Map(map), key, value]) => {
            let mut map = (**map).clone();
            map.insert(key.as_text()?, value.clone());
            Map(Arc::new(map))
        }
        (Op::With, [List(items), key, value]) => {
            let mut items = items.to_vec();
            let at = index(key, items.len(), is_harlowe)?;
            items[at] = value.clone();
            List(items.into())
        }
        _ => return None,
    })
}

/// Harlowe counts from 1.
fn index(key: &Value, length: usize, is_harlowe: bool) -> Option<usize> {
    let place = match key {
        Value::Text(word) if &**word == "last" => length as f64 - 1.0,
        _ => key.as_number()? - f64::from(is_harlowe),
    };
    (0.0..length as f64)
        .contains(&place)
        .then_some(place as usize)
}

fn arithmetic(op: Op, operands: &[Value]) -> Option<Value> {
    let numbers = operands.iter().map(|operand| match operand {
        // As in JavaScript.
        Value::Undefined => Some(f64::NAN),
        Value::Bool(truth) => Some(f64::from(*truth)),
        other => other.as_number(),
    });
    let numbers: Vec<f64> = numbers.collect::<Option<_>>()?;
    Some(Value::number(match (op, numbers.as_slice()) {
        (Op::Less, [a, b]) => return Some(Value::Bool(a < b)),
        (Op::AtMost, [a, b]) => return Some(Value::Bool(a <= b)),
        (Op::More, [a, b]) => return Some(Value::Bool(a > b)),
        (Op::AtLeast, [a, b]) => return Some(Value::Bool(a >= b)),
        (Op::Add, [a, b]) => a + b,
        (Op::Subtract, [a, b]) => a - b,
        (Op::Multiply, [a, b]) => a * b,
        (Op::Divide, [a, b]) => a / b,
        (Op::Remainder, [a, b]) => a % b,
        (Op::Min, all) => all.iter().copied().reduce(f64::min)?,
        (Op::Max, all) => all.iter().copied().reduce(f64::max)?,
        (Op::Floor, [one]) => one.floor(),
        (Op::Ceil, [one]) => one.ceil(),
        (Op::Round, [one]) => (one + 0.5).floor(),
        (Op::Abs, [one]) => one.abs(),
        _ => return None,
    }))
}
