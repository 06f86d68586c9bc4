//! GraphML as yEd saves it, where all that GraphWalker reads is in the labels.

use super::graphwalker::{Element, Graph};
use super::label;
use crate::InputError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

/// A node or an edge whose end has not been read.
#[derive(Default)]
struct Open {
    element: Element,
    label: String,
    /// It is a group of nodes, or a note.
    is_decoration: bool,
}

pub(super) fn read(file: &str, text: &str) -> Result<Graph, InputError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut graph, mut open) = (Graph::default(), Vec::<Open>::new());
    let (mut line, mut counted, mut depth, mut is_in_label) = (1, 0, 0, false);
    loop {
        let from = reader.buffer_position() as usize;
        let fault = |why: String| {
            InputError::new(file, format!("not valid XML: {why}")).at_byte(text, from)
        };
        let words = match reader
            .read_event()
            .map_err(|error| fault(error.to_string()))?
        {
            Event::Start(start) => {
                depth += 1;
                let name = start.local_name();
                is_in_label = matches!(name.as_ref(), "NodeLabel" | "EdgeLabel");
                match (name.as_ref(), open.last_mut()) {
                    (root, _) if depth == 1 && root != "graphml" => {
                        return Err(InputError::new(file, "this XML is no GraphML"));
                    }
                    ("node" | "edge", _) => {
                        let before = &text[counted..text.floor_char_boundary(from)];
                        (line, counted) =
                            (line + before.matches('\n').count(), counted + before.len());
                        open.push(begin(&start, line).map_err(fault)?);
                    }
                    ("graph" | "UMLNoteNode", Some(outer)) => outer.is_decoration = true,
                    (_, Some(outer)) if is_in_label => outer.label.push('\n'),
                    _ => {}
                }
                continue;
            }
            Event::End(end) => {
                (depth, is_in_label) = (depth - 1, false);
                let name = end.local_name();
                let closed = open.pop_if(|_| matches!(name.as_ref(), "node" | "edge"));
                if let Some(closed) = closed.filter(|closed| !closed.is_decoration) {
                    finish(closed, name.as_ref() == "edge", &mut graph, file)?;
                }
                continue;
            }
            Event::Text(words) => words.to_string(),
            Event::CData(words) => words.to_string(),
            Event::GeneralRef(name) if is_in_label => {
                let reference = format!("&{};", &*name);
                let meant = quick_xml::escape::unescape(&reference);
                meant
                    .map_err(|error| fault(error.to_string()))?
                    .into_owned()
            }
            Event::Eof if depth > 0 => return Err(fault("it ends too early".to_owned())),
            Event::Eof => return Ok(graph),
            _ => continue,
        };
        if let Some(outer) = open.last_mut().filter(|_| is_in_label) {
            outer.label += &words;
        }
    }
}

fn begin(start: &BytesStart, line: usize) -> Result<Open, String> {
    let attribute = |key: &str| -> Result<_, quick_xml::Error> {
        let found = start.try_get_attribute(key)?;
        let value = found.map(|found| found.normalized_value(XmlVersion::Implicit1_0));
        Ok(value.transpose()?.map(String::from))
    };
    let attribute = |key| attribute(key).map_err(|error| error.to_string());
    let element = Element {
        id: attribute("id")?,
        source_vertex_id: attribute("source")?,
        target_vertex_id: attribute("target")?,
        place: Some((line, 1)),
        ..Element::default()
    };
    Ok(Open {
        element,
        ..Open::default()
    })
}

fn finish(closed: Open, is_edge: bool, graph: &mut Graph, file: &str) -> Result<(), InputError> {
    let Open {
        mut element, label, ..
    } = closed;
    let setup = graph.actions.get_or_insert_default();
    label::read(&label, is_edge, &mut element, setup).map_err(|cause| InputError {
        place: element.place,
        ..InputError::new(
            file,
            format!("in the label `{:.60}`, {cause}", label.trim()),
        )
    })?;
    match is_edge {
        true => graph.edges.push(element),
        false => graph.vertices.push(element),
    }
    Ok(())
}
