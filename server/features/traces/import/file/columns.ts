import type { ImportField, ImportLayout, ImportRow } from '../../../../contract/import.js'
import { joinDayAndClock } from './day-and-clock.js'
import { PRODUCTS } from './products/index.js'
import type { Product } from './products/product.js'

/** `metadata` is a column that a product's reader looks into. */
export type Meaning = ImportField | 'segment' | 'score' | 'outcome' | 'metadata'

/** What a user can say that a column means. */
export const MEANINGS = [
  'question',
  'answer',
  'messages',
  'role',
  'content',
  'conversation',
  'id',
  'position',
  'time',
  'user',
  'thumbs',
  'thumbsDown',
  'comment',
  'outcome',
  'score',
  'contexts',
  'system',
  'model',
  'tenant',
  'environment',
  'segment',
  'segments',
  'tools',
  'toolCalls',
  'toolCallId',
] as const satisfies Meaning[]

/** The user's word on columns, by header. Null ignores one. */
export type ColumnChoices = Record<string, Meaning | null>

/** Header names without case, spaces or punctuation. Where a file has several, the first wins. */
const HEADERS: Partial<Record<Meaning, string>> = {
  id: 'id rowid recordid messageid uuid 编号 记录id 消息id',
  conversation:
    'conversationid sessionid threadid chatid convid dialogueid conversation session thread 会话id 对话id 会话编号 对话编号 会话 对话',
  messages: 'messages conversations transcript 消息列表 对话记录 对话内容',
  question:
    'question usermessage userquestion userinput userquery userprompt query prompt input instruction request q humanmessage customermessage frage pregunta 问题 用户问题 提问 用户提问 用户输入 用户消息 输入 问',
  answer:
    'answer assistantmessage aimessage assistantresponse botresponse botanswer botreply airesponse modelresponse response reply output completion assistant bot chatbot ai a antwort respuesta réponse 回答 答案 回复 机器人回答 机器人回复 ai回答 ai回复 模型回答 客服回复 输出 答',
  system: 'systemprompt system 系统提示词 系统提示',
  role: 'role speaker sender author from 角色 发送者 发送方 说话人',
  content: 'content message text body 内容 消息内容 消息 文本',
  tools: 'tools tooldefinitions',
  toolCalls: 'toolcalls',
  toolCallId: 'toolcallid',
  position: 'turn turnindex messageindex position sequence seq 轮次 顺序',
  time: 'startedat starttime timestamp createdat datetime created createtime sentat submittedat askedat messagedate date time createdon submitted datum fecha 时间 创建时间 提问时间 发送时间 时间戳 日期',
  user: 'userid user customerid username 用户id 用户编号 用户 用户名 客户id',
  model: 'model modelname providedmodelname 模型 模型名称',
  thumbs:
    'thumbs thumb thumbsup thumbsupdown 👍 👍👎 vote uservote upvote upvoted helpful washelpful liked like rating userrating feedbackrating 评价 用户评价 点赞 赞踩 是否满意 满意度 评分',
  thumbsDown:
    'thumbsdown thumbdown 👎 downvote downvoted dislike disliked unhelpful nothelpful 点踩',
  comment:
    'comment usercomment feedbackcomment feedbacktext 评论 反馈内容 评价内容 意见 备注 comments',
  contexts:
    'contexts retrievedcontexts retrievalcontext retrievedcontext retrieveddocuments retrieveddocs context documents 上下文 检索结果 参考资料',
  outcome: 'solved resolved issolved isresolved outcome converted refunded 是否解决 已解决',
  tenant: 'tenant tenantid tenantname 租户 租户id',
  segments: 'segments',
  environment: 'environment 环境',
  traceId: 'traceid',
  parentId: 'parentobservationid',
  type: 'type',
  name: 'name',
  endTime: 'endtime',
  parameters: 'modelparameters',
  usage: 'usagedetails',
  level: 'level',
  statusMessage: 'statusmessage',
  promptVersion: 'promptversion',
  dataType: 'datatype',
  value: 'value',
  stringValue: 'stringvalue',
}

/** These hold the vote, or the comment where another column holds the vote. */
const FEEDBACK = 'feedback userfeedback 反馈 用户反馈'
/** Beside a column that is named after the assistant, one named after the user is the question. */
const ASSISTANT = 'assistant bot chatbot ai agent 助手 机器人 客服'
const USER = 'message user human customer 用户 客户'

/** Spreadsheets often keep the day and the time of day in two columns. */
const DAY = /^(?:date|datum|fecha|日期)$/
const CLOCK = /^(?:time|uhrzeit|zeit|hora|时间)$/

/** How databases and spreadsheets write an empty cell. In `TEXTS`, these stay as written. */
const EMPTY = /^(?:NULL|null|None|NaN|NaT|#?N\/A|n\/a|\\N|-)$/
const TEXTS = new Set<Meaning>([
  'question',
  'answer',
  'content',
  'thumbs',
  'thumbsDown',
  'value',
  'stringValue',
  'name',
  'segment',
  'score',
  'tenant',
])

const SHARED: Meaning[] = ['id', 'conversation', 'time', 'user', 'model', 'environment', 'tenant']
const CHAT: Meaning[] = [
  ...SHARED,
  'system',
  'thumbs',
  'thumbsDown',
  'comment',
  'segments',
  'contexts',
  'outcome',
]

/** The first layout whose `needs` are all there is the file's. */
const LAYOUTS: { layout: ImportLayout; needs: Meaning[]; takes: Meaning[] }[] = [
  {
    layout: 'langfuse_scores',
    needs: ['traceId', 'name', 'dataType'],
    takes: ['id', 'value', 'stringValue', 'comment'],
  },
  {
    layout: 'langfuse_observations',
    needs: ['traceId', 'type', 'endTime'],
    takes: [
      ...SHARED,
      'question',
      'answer',
      'name',
      'parentId',
      'parameters',
      'usage',
      'level',
      'statusMessage',
      'promptVersion',
    ],
  },
  { layout: 'conversations', needs: ['messages'], takes: [...CHAT, 'tools'] },
  { layout: 'questions', needs: ['question', 'answer'], takes: [...CHAT, 'position', 'tools'] },
  {
    layout: 'messages',
    needs: ['conversation', 'role', 'content'],
    takes: [...CHAT, 'position', 'tools', 'toolCalls', 'toolCallId'],
  },
]

export const COLUMNS_NEEDED =
  'Needed are messages; or question and answer; or conversation id, role and content'

export interface Column {
  header: string
  readAs: Meaning | null
}

export interface Columns {
  /** None if the columns make no layout. */
  layout?: ImportLayout
  product?: Product
  columns: Column[]
  /** The headers without which a row means nothing. */
  needed: string[]
}

export function plainName(header: string): string {
  const plain = header
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}👍👎]/gu, '')
  return plain || header.trim()
}

/** A choice names its column exactly, or else without case and punctuation. */
export function headerNamed(name: string, headers: string[]): string | undefined {
  if (headers.includes(name)) return name
  return headers.find((header) => plainName(header) === plainName(name))
}

/** For each meaning, the header that the user chose or else the one with its usual name. */
function headerFinder(headers: string[], chosen: Map<string | undefined, Meaning | null>) {
  const free = headers.filter((header) => !chosen.has(header))
  const byName = new Map(free.map((header) => [plainName(header), header]))
  // A unit or a hint may follow the name, as in "Rating (1-5)".
  for (const header of free) {
    const name = plainName(header.replace(/[(（[].*/, ''))
    if (!byName.has(name)) byName.set(name, header)
  }
  const named = (names = '') => {
    const name = names.split(' ').find((candidate) => candidate && byName.has(candidate))
    return name && byName.get(name)
  }
  const usual = (meaning: Meaning) =>
    headers.find((header) => chosen.get(header) === meaning) ?? named(HEADERS[meaning])
  const hasVotes = Boolean(usual('thumbs') ?? usual('thumbsDown'))
  const fallbacks: Partial<Record<Meaning, string>> = {
    [hasVotes ? 'comment' : 'thumbs']: FEEDBACK,
    question: named(ASSISTANT) ? USER : 'message',
    answer: ASSISTANT,
  }
  return (meaning: Meaning) => usual(meaning) ?? named(fallbacks[meaning])
}

function productMeanings(product: Product, headers: string[], chosen: Set<Meaning | null>) {
  const meanings = new Map<string | undefined, Meaning>()
  const taken = new Set(chosen)
  for (const [name, meaning] of Object.entries(product.fields)) {
    const header = headerNamed(name, headers)
    const isShared = meaning === 'metadata' || meaning === 'score'
    if (header && (isShared || !taken.has(meaning))) meanings.set(header, meaning)
    if (header) taken.add(meaning)
  }
  return meanings
}

/** Decides what each header means. */
export function readColumns(headers: string[], choices: ColumnChoices): Columns {
  const chosen = new Map(
    Object.entries(choices).map(([name, meaning]) => [headerNamed(name, headers), meaning]),
  )
  chosen.delete(undefined)
  const columnsOf = (meanings: Map<string | undefined, Meaning>) =>
    headers.map((header) => {
      const readAs = chosen.has(header) ? chosen.get(header) : meanings.get(header)
      return { header, readAs: readAs ?? null }
    })
  // A tenant that is kept as a plain segment is still the tenant.
  for (const [header = '', meaning] of chosen) {
    const isTenant = HEADERS.tenant?.split(' ').includes(plainName(header))
    if (meaning === 'segment' && isTenant) chosen.set(header, 'tenant')
  }
  const headerOf = headerFinder(headers, chosen)
  const names = new Set(headers.map(plainName))
  const has = (name: string) => names.has(plainName(name))

  const found = LAYOUTS.find(({ needs }) => needs.every(headerOf))
  const product = PRODUCTS.find(({ marks }) => marks.every(has))
  // A table of questions may happen to have a chat export's few column names.
  const isLookalike = product?.layout === 'messages' && found?.layout === 'questions'
  if (product && !isLookalike) {
    const meanings = productMeanings(product, headers, new Set(chosen.values()))
    meanings.set(headerOf('tenant'), 'tenant')
    return { layout: product.layout, product, columns: columnsOf(meanings), needed: [] }
  }

  const isTraceExport =
    found?.layout === 'questions' &&
    ['bookmarked', 'release'].some(has) &&
    ['id', 'timestamp', 'input', 'output'].every(has)
  const layout = isTraceExport ? 'langfuse_traces' : found?.layout
  const { needs = [], takes = ['question', 'answer', ...CHAT] } = found ?? {}
  // Where two meanings claim one column, the later one has it.
  const fields: Meaning[] = [...(isTraceExport ? SHARED : takes), ...needs]
  const meanings = new Map(fields.map((field) => [headerOf(field), field]))
  const timeColumns = [DAY, CLOCK].map((name) => headers.find((one) => name.test(plainName(one))))
  if (timeColumns.every(Boolean) && timeColumns.includes(headerOf('time'))) {
    for (const header of timeColumns) meanings.set(header, 'time')
  }
  // Langfuse puts its score columns last, after `comments`.
  if (layout?.startsWith('langfuse') && headers.includes('comments')) {
    for (const header of headers.slice(headers.indexOf('comments') + 1)) {
      if (meanings.get(header) !== 'tenant') meanings.set(header, 'score')
    }
  }
  const needed = needs.flatMap((field) => headerOf(field) ?? [])
  return { layout, columns: columnsOf(meanings), needed }
}

/** An outcome column says whether the matter was resolved, unless its name says otherwise. */
function outcomeName(header: string): string {
  return /^(?:outcome|converted|refunded)$/.exec(plainName(header))?.[0] ?? 'resolved'
}

export function rowOf(line: number, cells: Map<string, string>, columns: Column[]): ImportRow {
  const row: ImportRow = { line, cells: {}, segments: {}, scores: {} }
  for (const { header, readAs } of columns) {
    const text = cells.get(header)
    if (!readAs || readAs === 'metadata' || !text?.trim()) continue
    if (!TEXTS.has(readAs) && EMPTY.test(text.trim())) continue
    if (readAs === 'segment') row.segments[header.toLowerCase()] = text.trim()
    else if (readAs === 'score') row.scores[header] = text
    else if (readAs === 'outcome') row.scores[outcomeName(header)] = text
    else if (readAs === 'time') row.cells.time = joinDayAndClock(row.cells.time, text.trim())
    else row.cells[readAs] = text.trim()
  }
  return row
}
