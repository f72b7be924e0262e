interface Spoken {
  role: string
  content?: string | null
}

/** What the user said last, which is what an answer answers. */
export function lastQuestion(messages: Spoken[] = []): string | null | undefined {
  return messages.findLast(({ role }) => role === 'user')?.content
}
