import { strToU8, zipSync } from 'fflate'

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
const LINKS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'

function cellXml(value, place: string) {
  if (value === null) return ''
  if (typeof value === 'string') return `<c r="${place}" t="inlineStr"><is><t>${value}</t></is></c>`
  if (typeof value === 'number') return `<c r="${place}"><v>${value}</v></c>`
  return `<c r="${place}" s="1"><v>${value.getTime() / 86_400_000 + 25_569}</v></c>`
}

function sheetXml(rows: unknown[][]) {
  const lines = rows.map((row, index) => {
    const cells = row.map((value, at) => cellXml(value, `${'ABCDEFGH'[at]}${index + 1}`))
    return `<row r="${index + 1}">${cells.join('')}</row>`
  })
  return `<worksheet ${MAIN}><sheetData>${lines.join('')}</sheetData></worksheet>`
}

/** An .xlsx file of these sheets. A cell is text, a number, a date or null. */
export function workbook(sheets: Record<string, unknown[][]>): Buffer {
  const names = Object.keys(sheets)
  const listed = names.map(
    (name, at) => `<sheet name="${name}" sheetId="${at + 1}" r:id="s${at}"/>`,
  )
  const links = names.map(
    (_, at) =>
      `<Relationship Id="s${at}" Type="${LINKS}/worksheet" Target="worksheets/${at}.xml"/>`,
  )
  links.push(`<Relationship Id="styles" Type="${LINKS}/styles" Target="styles.xml"/>`)
  const parts = {
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${LINKS}"><sheets>${listed.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${links.join('')}</Relationships>`,
    'xl/styles.xml': `<styleSheet ${MAIN}><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(
      names.map((name, at) => [`xl/worksheets/${at}.xml`, sheetXml(sheets[name])]),
    ),
  }
  const files = Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])
  return Buffer.from(zipSync(Object.fromEntries(files)))
}
