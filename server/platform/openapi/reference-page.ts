import escapeHtml from 'escape-html'
import type * as z from 'zod'
import { jsonSchemaOf, templateOf, whoMayCall, type Described } from './document.js'

type Json = z.core.JSONSchema._JSONSchema

const STYLE = `
  :root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
  body { max-width: 960px; margin: 32px auto; padding: 0 20px }
  details { padding: 8px 0; border-bottom: 1px solid #8884 }
  summary { cursor: pointer }
  b { display: inline-block; width: 4.5em; font-size: 12px }
  small { opacity: 0.75; margin-inline-start: 8px }
  nav { display: flex; flex-wrap: wrap; gap: 4px 16px }
  h2 { margin: 32px 0 4px; font-size: 18px }
  h3 { margin: 12px 0 4px; font-size: 13px }
  pre { margin: 0; padding: 10px; overflow: auto; background: #8881; border-radius: 6px }`

/** A schema as a TypeScript reader would write it. */
function shapeOf(schema: Json | Json[] | undefined, indent = ''): string {
  if (typeof schema !== 'object' || Array.isArray(schema)) return 'any'
  const choices = schema.anyOf ?? schema.oneOf
  if (choices) return choices.map((choice) => shapeOf(choice, indent)).join(' | ')
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const])
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ')
  if (schema.type === 'array') return `[${shapeOf(schema.items, indent)}]`
  if (!schema.properties) return String(schema.type ?? 'any')
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const mark = schema.required?.includes(name) ? '' : '?'
    return `${indent}  ${name}${mark}: ${shapeOf(field, `${indent}  `)}\n`
  })
  return `{\n${fields.join('')}${indent}}`
}

function part(title: string, schema: z.ZodType | undefined, io: 'input' | 'output'): string {
  return schema
    ? `<h3>${title}</h3><pre>${escapeHtml(shapeOf(jsonSchemaOf(schema, io)))}</pre>`
    : ''
}

function entry({ method, path, summary, rule, query, body, reply }: Described): string {
  return `<details>
    <summary><b>${method.toUpperCase()}</b><code>${escapeHtml(templateOf(path))}</code><small>${escapeHtml(summary)}</small></summary>
    <p>${escapeHtml(whoMayCall(rule))}</p>
    ${part('Query', query, 'input')}${part('Body', body, 'input')}${part('Reply', reply, 'output')}
  </details>`
}

function section(group: string, routes: Described[]): string {
  const entries = routes
    .filter((route) => route.group === group)
    .sort((a, b) => a.path.localeCompare(b.path, 'en'))
    .map(entry)
  return `<section id="${group.toLowerCase()}"><h2>${group}</h2>${entries.join('')}</section>`
}

export function referencePage(routes: Described[]): string {
  const groups = [...new Set(routes.map(({ group }) => group))]
  const links = groups.map((group) => `<a href="#${group.toLowerCase()}">${group}</a>`)
  const sections = groups.map((group) => section(group, routes))
  return `<!doctype html><html lang="en"><meta charset="utf-8">
    <meta name="viewport" content="width=device-width"><title>Tellback API</title><style>${STYLE}</style>
    <main><h1>Tellback API</h1>
    <p>Send a secret key as <code>Authorization: Bearer sk_…</code>. Errors are RFC 9457 problem details.
    Limits and defaults are in <a href="openapi.json">openapi.json</a>.</p>
    <nav>${links.join('')}</nav>${sections.join('')}</main></html>`
}
