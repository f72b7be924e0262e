import { UNIQUE_ID_LENGTH, type ImportGroup, type ImportRow } from '../../../../contract/import.js'

const USER_ROLE = /^(?:user|human|customer|用户|客户)$/i

/** Rows with one session number are several conversations if their users, or else sheets, differ. */
export function splitSessions(group: ImportGroup): ImportGroup[] {
  const { layout, rows } = group
  const { conversation } = rows[0].cells
  const isChat = layout === 'questions' || layout === 'messages'
  if (!isChat || !conversation || conversation.length >= UNIQUE_ID_LENGTH) return [group]

  // On a reply, the user column may name the bot or an agent.
  const asking = rows.filter(({ cells: { role, user } }) => user && USER_ROLE.test(role ?? 'user'))
  const users = new Set(asking.map(({ cells }) => cells.user))
  const firstUserOf = ({ sheet }: ImportRow) =>
    asking.find((row) => row.sheet === sheet)?.cells.user

  const sessions = new Map<string, ImportGroup>()
  let last: ImportRow | undefined
  let user: string | undefined
  for (const row of rows) {
    if (!last || last.sheet !== row.sheet) user = firstUserOf(row)
    if (users.has(row.cells.user)) user = row.cells.user
    last = row
    // The server keeps users apart by itself, but knows nothing of sheets.
    const isLaterSheet = !user && row.sheet !== rows[0].sheet
    const id = isLaterSheet ? `${conversation}/${row.sheet}` : conversation
    const own = { ...row, cells: { ...row.cells, conversation: id } }
    const key = JSON.stringify([id, user])
    const session = sessions.get(key)
    if (session) session.rows.push(own)
    else sessions.set(key, { layout, rows: [own] })
  }
  return [...sessions.values()]
}
