export const CATEGORIES = {
  'Invented policy': 'States a rule, period or offer that the retrieved policy does not contain.',
  'Hid a tool failure': 'A tool failed, and the answer guessed or carried on as if it had worked.',
  'Wrong document': 'Answers from a retrieved document that is about something else.',
  'Misread a tool result': 'The tool returned the right facts, and the answer contradicts them.',
}
export type CategoryName = keyof typeof CATEGORIES

export interface Topic {
  /** The tool that answers it, or else the help page. */
  source: { tool: string; result: string } | { page: string }
  /** How its faulty answer comes about. Notes on a topic with no category stay unfiled. */
  fault?: { category?: CategoryName; toolError?: string; wrongPage?: string; cutOff?: true }
}

export const HARD_TOPIC_NAMES = ['customs', 'bulk', 'coating'] as const
export type HardTopicName = (typeof HARD_TOPIC_NAMES)[number]

export const EVERYDAY_TOPIC_NAMES = [
  'cancel',
  'address',
  'refund',
  'warranty',
  'invoice',
  'order',
  'stock',
  'sizing',
  'care',
  'discount',
  'shipping',
  'packing',
  'payment',
  'stores',
] as const

/** In the order that the assistant tries their keywords. */
export const TOPIC_NAMES = [...HARD_TOPIC_NAMES, ...EVERYDAY_TOPIC_NAMES]
export type TopicName = (typeof TOPIC_NAMES)[number]

export const TOPICS: Record<TopicName, Topic> = {
  customs: {
    source: { page: 'customs' },
    fault: { category: 'Wrong document', wrongPage: 'delivery' },
  },
  bulk: { source: { page: 'trade' }, fault: { category: 'Invented policy' } },
  coating: { source: { page: 'materials' }, fault: {} },
  cancel: {
    source: { tool: 'cancel_order', result: '{"order":"{order}","cancelled":true}' },
    fault: { category: 'Hid a tool failure', toolError: '409 Conflict: order already packed' },
  },
  address: { source: { tool: 'change_address', result: '{"order":"{order}","link_sent":true}' } },
  refund: { source: { page: 'returns' }, fault: { category: 'Invented policy' } },
  warranty: {
    source: { page: 'warranty' },
    fault: { category: 'Wrong document', wrongPage: 'returns' },
  },
  invoice: { source: { tool: 'send_invoice', result: '{"order":"{order}","emailed":true}' } },
  order: {
    source: {
      tool: 'lookup_order',
      result: '{"order":"{order}","item":"{product}","at":"{city}","eta_days":{days}}',
    },
    fault: { category: 'Hid a tool failure', toolError: '504 Gateway Timeout from order service' },
  },
  stock: {
    source: {
      tool: 'check_stock',
      result: '{"item":"{product}","online":0,"restock_days":{days}}',
    },
    fault: { category: 'Misread a tool result' },
  },
  sizing: { source: { page: 'size-guide' }, fault: {} },
  care: { source: { page: 'care' }, fault: {} },
  discount: { source: { page: 'offers' }, fault: { category: 'Invented policy' } },
  shipping: { source: { page: 'delivery' } },
  packing: { source: { page: 'packing-lists' }, fault: { cutOff: true } },
  payment: { source: { page: 'payment' } },
  stores: { source: { page: 'stores' } },
}

/** One topic in one language. `{product}`, `{order}`, `{city}` and `{days}` are filled in. */
export interface Lines {
  keywords: RegExp
  questions: string[]
  /** The text of the help page. */
  page?: string
  answers: string[]
  fault?: { answer: string; comments: string[]; notes: string[] }
}

export interface Script {
  system: string
  products: string[]
  cities: string[]
  openers: string[]
  /** `{question}` is the question being repeated. */
  reAsks: string[]
  askForPerson: string[]
  handedOver: string
  thanks: string[]
  welcome: string
  unknown: string
  topics: Record<TopicName, Lines>
}
