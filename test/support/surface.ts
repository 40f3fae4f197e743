import { parseXml, XmlElement } from '@rgrove/parse-xml';

const elementsIn = (parent) => parent.children.filter((child) => child instanceof XmlElement);

/** Reads a surface with a strict XML parser, which throws unless it is well-formed. */
export function parseSurface(text: string) {
  const root = text ? parseXml(text).root : undefined;
  const top = root ? elementsIn(root) : [];
  const flat = (element) => ({ ...element.attributes, text: element.text });
  const named = (name) => top.filter((element) => element.name === name);
  const inside = (name) => named(name).flatMap(elementsIn).map(flat);
  const omitted = (name) => Number(named(name)[0]?.attributes.omitted ?? 0);
  return {
    root: root?.attributes,
    tags: top.flatMap((element) => [element, ...elementsIn(element)]).map(({ name }) => name),
    events: inside('events').map((event) => ({ ...event, count: Number(event.count ?? 1) })),
    states: inside('states'),
    tasks: inside('tasks'),
    taskCounts: named('tasks')[0]?.attributes,
    instructions: named('instructions').map(flat),
    learnings: named('learnings').map(flat),
    omitted: { events: omitted('events'), states: omitted('states'), tasks: omitted('tasks') },
  };
}
