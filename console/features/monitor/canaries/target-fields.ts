import { html, nothing } from 'lit'
import { textOf } from '../../access/submission.js'
import { strings } from './strings.js'

export type TargetType = 'keep' | 'http' | 'openai'

const { form } = strings

function line(name: string, label: string, placeholder = '', type = 'text', required = false) {
  return html`<label class="field"
    >${label}
    <input
      name=${name}
      type=${type}
      placeholder=${placeholder}
      ?required=${required}
      autocomplete="off"
    />
  </label>`
}

function lines(name: string, label: string, placeholder = '', hint = '') {
  return html`<label class="field"
    >${label}
    <textarea name=${name} rows="2" spellcheck="false" placeholder=${placeholder}></textarea>
    ${hint ? html`<span class="hint">${hint}</span>` : nothing}
  </label>`
}

export function targetFields(type: TargetType) {
  if (type === 'keep') return nothing
  if (type === 'openai') {
    return html`${line('baseUrl', form.baseUrl, 'https://app.example.com/v1', 'url', true)}
    ${line('model', form.model, '', 'text', true)} ${line('key', form.key, '', 'password')}
    ${lines('systemPrompt', form.systemPrompt)}`
  }
  return html`${line('url', form.url, 'https://app.example.com/chat', 'url', true)}
  ${lines('headers', form.headers, 'Authorization: Bearer …', form.headersHint)}
  ${lines('body', form.body, '{ "message": "{{question}}" }', form.bodyHint)}
  ${line('answerPath', form.answerPath, 'reply.text')}`
}

function headersOf(text = ''): Record<string, string> {
  const entries = text.split('\n').flatMap((header, index) => {
    if (!header.trim()) return []
    const [, name, value] = /^\s*([^\s:]+)\s*:(.*)/.exec(header) ?? []
    if (!name || !value) throw new Error(form.badHeader(index + 1))
    return [[name, value.trim()]]
  })
  return Object.fromEntries(entries) as Record<string, string>
}

function bodyOf(text?: string): unknown {
  try {
    return text && JSON.parse(text)
  } catch {
    throw new Error(form.badBody)
  }
}

export function targetOf(type: TargetType, fields: FormData) {
  if (type === 'keep') return undefined
  const given = (name: string) => textOf(fields, name).trim() || undefined
  if (type === 'openai') {
    const [baseUrl, model, key, systemPrompt] = ['baseUrl', 'model', 'key', 'systemPrompt'].map(
      given,
    )
    return { type, baseUrl, model, key, systemPrompt }
  }
  const [url, headers, body, answerPath] = ['url', 'headers', 'body', 'answerPath'].map(given)
  return { type, url, headers: headersOf(headers), body: bodyOf(body), answerPath }
}
