/** A spreadsheet would run a cell that starts with one of these, also in their full-width forms or after spaces. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/;

const cell = (text: string) => `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;

/** The byte order mark makes Excel read it as UTF-8. */
export const toCsv = (rows: string[][]) => `\uFEFF${rows.map((row) => `${row.map(cell).join(',')}\r\n`).join('')}`;
