import { type Fields, fieldsOf, listOf, textOf } from './values.js'

function textsIn(content: unknown): string[] {
  return listOf(content).flatMap((block) => textOf(fieldsOf(block).text ?? block) ?? [])
}

/** A document or search result that Anthropic or Bedrock was given as text, under its title. */
export function passageText(block: Fields): string | undefined {
  const isPassage = block.type === 'document' || block.type === 'search_result'
  const passage = isPassage ? block : fieldsOf(block.document ?? block.searchResult)
  const source = fieldsOf(passage.source)
  const content = source.type === 'text' ? source.data : (source.text ?? source.content)
  const texts = textsIn(content ?? (typeof passage.source === 'string' ? passage.content : []))
  if (texts.length === 0) return undefined
  const address = typeof passage.source === 'string' ? passage.source : undefined
  const names = [textOf(passage.title ?? passage.name), textOf(address)].filter(Boolean)
  return [names.length > 0 ? `[document: ${names.join(', ')}]` : '[document]', ...texts].join('\n')
}

/** An answer with citations is cut into blocks at each one, in the middle of sentences. */
export function joinCited(blocks: unknown[]): unknown[] {
  const isCited = (block: Fields) => block.citationsContent || listOf(block.citations).length > 0
  if (!blocks.map(fieldsOf).some(isCited)) return blocks
  const joined: unknown[] = []
  for (const block of blocks) {
    const text = spokenText(fieldsOf(block))
    const last = joined.at(-1)
    if (text !== undefined && typeof last === 'string') joined[joined.length - 1] = last + text
    else joined.push(text ?? block)
  }
  return joined
}

function spokenText({ type = 'text', text, citationsContent }: Fields): string | undefined {
  if (citationsContent) return textsIn(fieldsOf(citationsContent).content).join('')
  return type === 'text' && typeof text === 'string' ? text : undefined
}
