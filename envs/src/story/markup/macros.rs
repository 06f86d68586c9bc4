//! What each of SugarCube's macros does.

use super::builder::Builder;
use super::scan::{label_and_target, split_outside, through, unquoted};
use super::sugarcube;
use super::term::has_markup;
use super::vocabulary::is_cosmetic;
use crate::story::script::{Dialect, Expr, Kind, Node, Op, PREVIOUS};
use crate::story::value::Value;

/// A tag, and the content up to the next tag of the same macro.
pub struct Clause<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
    pub body: Vec<Node>,
}

/// The offers within the clauses are those from the `first` on.
pub fn call(clauses: Vec<Clause>, first: usize, builder: &mut Builder) -> Vec<Node> {
    let Some(&Clause {
        name, arguments, ..
    }) = clauses.first()
    else {
        return Vec::new();
    };
    let shown = format!("<<{name}>>");
    let pieces = words(arguments);
    match name {
        "if" | "switch" => return vec![branches(clauses, builder)],
        "checkbox" | "radiobutton" | "listbox" | "cycle" | "textbox" | "textarea" | "numberbox" => {
            return input(&clauses, &shown, builder);
        }
        _ => {}
    }
    let body: Vec<_> = clauses.into_iter().flat_map(|clause| clause.body).collect();
    let label = unquoted(pieces.first().unwrap_or(&""));
    match (name, pieces.as_slice()) {
        ("set" | "run", _) => builder.statements(&shown, arguments),
        ("unset", _) => {
            let names = split_outside(arguments, |one| one == ',' || one.is_whitespace());
            let unset = |name| Node::Set(builder.variable(name), Expr::Const(Value::Undefined));
            names.into_iter().map(unset).collect()
        }
        ("goto", [target, ..]) => vec![Node::Goto(argument(target, &shown, builder))],
        ("include" | "display", [target, ..]) => {
            vec![Node::Include(argument(target, &shown, builder))]
        }
        ("link" | "button" | "click" | "return" | "choice", [markup, ..])
            if let Some((inner, _)) = sugarcube::link(markup) =>
        {
            link(inner, body, builder).into_iter().collect()
        }
        ("link" | "button" | "click" | "return", [_, target, ..]) => {
            let target = argument(target, &shown, builder);
            vec![builder.offer(label, Kind::Link(target), body)]
        }
        ("link" | "button" | "click", [_]) => builder.hook(label, false, false, body),
        ("linkappend" | "linkprepend" | "linkreplace", _) => builder.hook(label, true, false, body),
        ("return", _) => {
            let label = if label.is_empty() { "Return" } else { label };
            vec![builder.offer(label, Kind::Link(Expr::Var(PREVIOUS)), body)]
        }
        ("back", _) => vec![builder.offer(label, Kind::Undo, body)],
        ("replace" | "remove", _) => {
            builder.place(first, label);
            [vec![Node::Clear(label.to_owned())], body].concat()
        }
        ("for" | "repeat", _) => {
            let head = through(through(arguments, ";").0, " range ").0;
            builder.repeated(&shown, head, body)
        }
        ("timed", _) => builder.delayed(body),
        ("break" | "continue", _) => body,
        _ if builder.script.find(&shown).is_some() => {
            let values = pieces.iter().map(|piece| argument(piece, &shown, builder));
            let values = Op::List.of(values.collect::<Vec<_>>());
            let given = builder.variable(&format!("_args of {shown}"));
            vec![Node::Set(given, values), Node::Include(Expr::text(&shown))]
        }
        _ if is_cosmetic(name, Dialect::SugarCube) && !has_markup(arguments) => body,
        _ => {
            let opaque = builder.opaque(&shown, arguments);
            [vec![opaque], builder.perhaps(&shown, body)].concat()
        }
    }
}

/// From what is between `[[` and `]]`. A link to a web page is none of the story's.
pub fn link(inner: &str, mut body: Vec<Node>, builder: &mut Builder) -> Option<Node> {
    let (link, setter) = inner.split_once("][").unwrap_or((inner, ""));
    let (label, target) = label_and_target(link);
    if target.contains("://") && builder.script.find(target).is_none() {
        return None;
    }
    body.extend(builder.statements("a link's setter", setter));
    let target = link_target(target, builder);
    Some(builder.offer(label, Kind::Link(target), body))
}

fn link_target(target: &str, builder: &mut Builder) -> Expr {
    let target = target.trim();
    let is_call = (target.split_once('('))
        .is_some_and(|(name, _)| !name.contains(' ') && target.ends_with(')'));
    let is_code = is_call || target.starts_with(['$', '_', '"']);
    match is_code && builder.script.find(target).is_none() {
        true => builder.expression("a link's target", target),
        false => Expr::text(target),
    }
}

fn words(arguments: &str) -> Vec<&str> {
    split_outside(arguments, char::is_whitespace)
}

/// A bare word is a string, and backquotes hold an expression.
fn argument(word: &str, shown: &str, builder: &mut Builder) -> Expr {
    if let Some((inner, _)) = sugarcube::link(word) {
        return link_target(label_and_target(inner).1, builder);
    }
    let is_code = word.starts_with(['$', '_', '"', '\'', '`'])
        || word.starts_with("setup.")
        || word.parse::<f64>().is_ok_and(f64::is_finite)
        || ["true", "false", "null", "undefined"].contains(&word);
    match is_code {
        true => builder.expression(shown, word.trim_matches('`')),
        false => Expr::text(word),
    }
}

fn branches(clauses: Vec<Clause>, builder: &mut Builder) -> Node {
    let mut subject = Expr::TRUE;
    let mut branches = Vec::new();
    let mut settled = Vec::new();
    for Clause {
        name,
        arguments,
        body,
    } in clauses
    {
        let shown = format!("<<{name}>>");
        let condition = match name {
            "switch" => {
                // It is worked out once, which matters if chance has a part in it.
                let var = builder.variable("subject of <<switch>>");
                settled.push(Node::Set(var, builder.expression(&shown, arguments)));
                subject = Expr::Var(var);
                continue;
            }
            "case" => {
                let cases = words(arguments).into_iter();
                let cases: Vec<_> = cases.map(|case| argument(case, &shown, builder)).collect();
                Op::Contains.of([Op::List.of(cases), subject.clone()])
            }
            "if" | "elseif" => builder.expression(&shown, arguments),
            _ => Expr::TRUE,
        };
        branches.push((condition, body));
    }
    match settled.is_empty() {
        true => Node::If(branches),
        false => Node::If(vec![(
            Expr::TRUE,
            [settled, vec![Node::If(branches)]].concat(),
        )]),
    }
}

fn input(clauses: &[Clause], shown: &str, builder: &mut Builder) -> Vec<Node> {
    let Clause {
        name, arguments, ..
    } = clauses[0];
    let pieces = words(arguments);
    let receiver = unquoted(pieces.first().unwrap_or(&""));
    if receiver.contains(['.', '[']) || !receiver.starts_with(['$', '_']) {
        return vec![builder.opaque(shown, receiver)];
    }
    let options: Vec<&str> = match name {
        "checkbox" => pieces.iter().skip(1).take(2).copied().collect(),
        "radiobutton" => pieces.iter().skip(1).take(1).copied().collect(),
        _ if clauses[1..].iter().all(|clause| clause.name == "option") => (clauses[1..].iter())
            .filter_map(|option| words(option.arguments).into_iter().take(2).next_back())
            .collect(),
        _ => Vec::new(),
    };
    let options = options
        .iter()
        .map(|option| argument(option, shown, builder));
    let options = options.collect();
    let value = builder.any_of(shown, options);
    let kind = Kind::Input(builder.variable(receiver), value);
    let mut nodes = vec![builder.offer(receiver, kind, Vec::new())];
    if let ("textbox" | "numberbox", [_, _, target, ..]) = (name, pieces.as_slice())
        && *target != "autofocus"
    {
        let target = argument(target, shown, builder);
        nodes.push(builder.offer("Enter", Kind::Link(target), Vec::new()));
    }
    nodes
}
