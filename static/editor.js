// CodeMirror, from PyScript's own bundle, behind the few calls that the Code view makes.

const { codemirror: parts } = await import(document.querySelector("script[type=module]").src);
const [{ minimalSetup }, state, view, language, { python }, { indentWithTab }] =
  await Promise.all([parts.core, parts.state, parts.view, parts.language, parts.python, parts.commands]);
const { EditorView, Decoration, ViewPlugin, keymap, lineNumbers } = view;
const { EditorState, Prec, StateEffect, StateField } = state;

// Colours are by class, so that code.css can give them for light and dark.
function classOf({ name, node }) {
  if (name === "Comment" || name === "TypeDef") return "faint";
  if (name.endsWith("String")) return node.parent.name === "ExpressionStatement" ? "faint" : "string";
  if (["Number", "Boolean", "None"].includes(name)) return "constant";
  if (/^[a-z]+$/.test(name)) return "keyword";
  if (name === "VariableName" && node.parent.name.endsWith("Definition")) return "defined";
  const callee = name === "PropertyName" ? node.parent : name === "VariableName" ? node : null;
  return callee?.nextSibling?.name === "ArgList" ? "called" : "";
}

function decorate({ state: { doc }, state: whole, viewport: { from, to } }) {
  const marks = [];
  language.syntaxTree(whole).iterate({ from, to, enter(cursor) {
    const name = cursor.to > cursor.from && classOf(cursor);
    if (name) marks.push(Decoration.mark({ class: `py-${name}` }).range(cursor.from, cursor.to));
    return !name;
  } });
  // A line that wraps goes on beneath its own indentation.
  for (let line; from <= to; from = line.to + 1) {
    line = doc.lineAt(from);
    const style = `--indent:${line.text.search(/[^ ]|$/)}ch`;
    marks.push(Decoration.line({ attributes: { style } }).range(line.from));
  }
  return Decoration.set(marks, true);
}

const colours = ViewPlugin.define(
  (editor) => ({ marks: decorate(editor), update(change) { this.marks = decorate(change.view); } }),
  { decorations: (plugin) => plugin.marks },
);

const setMark = StateEffect.define();
const markedLine = StateField.define({
  create: () => Decoration.none,
  update: (mark, change) => change.effects.find((effect) => effect.is(setMark))?.value ?? mark.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

// CodeMirror would scroll the whole page to show a line. On a phone that would hide the map.
const MARGIN = 44;
const scrollOnlyInside = EditorView.scrollHandler.of((editor, { head }, { y, yMargin }) => {
  if (yMargin !== MARGIN) return false; // it is following the user's cursor
  const box = editor.scrollDOM, { top, bottom } = editor.lineBlockAt(head);
  const lowest = y === "start" ? Infinity : Math.max(box.scrollTop, bottom + MARGIN - box.clientHeight);
  box.scrollTop = Math.min(lowest, top - MARGIN / 2);
  return true;
});

// The language's own rule waits for the parser, which can lag behind typing on a slow machine.
const indentAfterColon = language.indentService.of((context, at) => {
  const { text } = context.lineAt(at, -1);
  const opensBlock = context.simulatedBreak === at && /^[^#]*:\s*(#.*)?$/.test(text);
  return opensBlock ? context.lineIndent(at, -1) + context.unit : undefined;
});

// Tab indents only once the user has clicked or typed in the editor. Until then it moves the focus.
function tabIndentsWhileEditing() {
  let isEditing = false;
  const onlyThen = (command) => (editor) => isEditing && command(editor);
  return [
    Prec.highest(EditorView.domEventObservers({
      pointerdown: () => { isEditing = true; },
      beforeinput: () => { isEditing = true; },
      keydown: ({ key }) => { isEditing ||= !["Tab", "Shift", "Control", "Alt", "Meta"].includes(key); },
      focusout: () => { isEditing &&= !document.hasFocus(); }, // a visit to another window changes nothing
    })),
    keymap.of([{ key: "Tab", run: onlyThen(indentWithTab.run), shift: onlyThen(indentWithTab.shift) }]),
  ];
}

// `parent` hears "typed", with the whole text, and "run".
export function mount(parent) {
  const tell = (type, detail) => parent.dispatchEvent(new CustomEvent(type, { detail }));
  const editor = new EditorView({ parent });
  const common = [
    minimalSetup, lineNumbers(), python(), colours, markedLine, scrollOnlyInside, EditorView.lineWrapping,
    language.syntaxHighlighting(language.HighlightStyle.define([])), // in place of the default one
  ];
  const reading = [
    EditorState.readOnly.of(true), EditorView.editable.of(false),
    EditorView.contentAttributes.of({ "aria-label": "The algorithm's code", tabindex: "0" }),
  ];
  // There is no list of completions, which would take the Enter that ends a line.
  const writing = [
    language.indentOnInput(), language.bracketMatching(), language.indentUnit.of("    "), indentAfterColon,
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => tell("run") }])),
    tabIndentsWhileEditing(),
    // The page opens a pasted map, and a dropped file. Here a paste is code, and a file is not text.
    EditorView.domEventHandlers({
      paste: (event) => event.stopPropagation(),
      drop: (event) => event.dataTransfer.files.length > 0,
    }),
    EditorView.contentAttributes.of({ "aria-label": "Your code. Escape and then Tab leaves it.", tabindex: "0" }),
    EditorView.updateListener.of((change) => {
      if (change.docChanged) tell("typed", change.state.doc.toString());
    }),
  ];
  const startOf = (line) => editor.state.doc.line(Math.min(line, editor.state.doc.lines)).from;
  return {
    text: () => editor.state.doc.toString(),
    show(doc, isEditable, topLine) {
      editor.setState(EditorState.create({ doc, extensions: [common, isEditable ? writing : reading] }));
      editor.dispatch({ effects: EditorView.scrollIntoView(startOf(topLine), { y: "start", yMargin: MARGIN }) });
    },
    // Line 0 clears the mark.
    mark(line, kind) {
      const marks = line ? [Decoration.line({ class: `line-${kind}` }).range(startOf(line))] : [];
      const scroll = line ? [EditorView.scrollIntoView(startOf(line), { yMargin: MARGIN })] : [];
      editor.dispatch({ effects: [setMark.of(Decoration.set(marks)), ...scroll] });
    },
  };
}
