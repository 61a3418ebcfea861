// CodeMirror, which the page loads before its modules.

const ALGEBRA = 'rolling over rows sort per project rename window partition preceding following qualify explain analyze';
const WORD = /[\p{L}\p{N}_]/u;
const PATH = /^(?:[\p{L}\p{N}_]+|"(?:[^"]|"")*"|`[^`]*`)(?:\.(?:[\p{L}\p{N}_]+|"(?:[^"]|"")*"|`[^`]*`))*|^./u;

const standard = CodeMirror.resolveMode('text/x-sql');
const keywords = {...standard.keywords, ...Object.fromEntries(`${ALGEBRA} with case when then else end left right full`.split(' ').map(word => [word, true]))};

/** An editor inside an element. `names` gives what may follow the dotted words before the cursor, in the whole text. */
export function editorIn(element, {run, names}) {
  const hint = async editor => {
    const cursor = editor.getCursor();
    const path = editor.getLine(cursor.line).slice(0, cursor.ch).match(/[\p{L}\p{N}_.]*$/u)[0].split('.');
    const begun = path.pop();
    const found = [...await names(path, editor.getValue()), ...path.length ? [] : Object.keys(keywords).map(word => word.toUpperCase())];
    return {
      list: [...new Set(found)].filter(name => name.replace('`', '').toLowerCase().startsWith(begun.toLowerCase())).slice(0, 200),
      from: CodeMirror.Pos(cursor.line, cursor.ch - begun.length),
      to: cursor,
    };
  };
  const complete = editor => editor.showHint({hint, completeSingle: false});
  const editor = CodeMirror(element, {
    mode: {...standard, keywords},
    lineNumbers: true,
    lineWrapping: true,
    screenReaderLabel: 'Statements',
    placeholder: 'SQL or algebra. Separate statements with ; and complete a name with Ctrl+Space',
    // Tab leaves the box, as it does any other field.
    extraKeys: {'Ctrl-Enter': run, 'Cmd-Enter': run, 'Ctrl-Space': complete, Tab: false, 'Shift-Tab': false},
  });
  editor.on('inputRead', (_, {text, from}) => {
    if (text.join() === '.' && WORD.test(editor.getLine(from.line)[from.ch - 1] ?? '')) complete(editor);
  });
  editor.on('change', () => unmark(editor));
  return editor;
}

export function unmark(editor) {
  editor.getAllMarks().forEach(mark => mark.clear());
}

/** Marks the word at an error's place, and scrolls to it. The server counts columns in code points. */
export function mark(editor, {code, line, column}) {
  const text = editor.getLine(line - 1) ?? '';
  const start = [...text].slice(0, column - 1).join('').length;
  const path = text.slice(start).match(PATH)?.[0] ?? '';
  // Of alias.column, it is the column that is unknown.
  const skipped = code === 'UNKNOWN_COLUMN' ? path.match(/^.*\.(?=[\p{L}\p{N}_]+$|"[^"]*"$)/u)?.[0].length ?? 0 : 0;
  const [from, to] = [start + skipped, start + path.length].map(ch => CodeMirror.Pos(line - 1, ch));
  editor.markText(from, to, {className: 'wrong'});
  editor.setSelection(from, to);
  editor.scrollIntoView({from, to}, 60);
  editor.focus();
}
