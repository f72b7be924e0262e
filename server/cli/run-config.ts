import { readFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { isScalar, parseDocument } from 'yaml'
import * as z from 'zod'
import { address, headerValue, httpTarget, openAiTarget, replyPaths } from '../contract/targets.js'
import { describeIssues } from '../platform/http/problem.js'
import { StartError } from '../platform/start-error.js'

const VARIABLE = /\$(\$?)\{(\w+)\}/g
const NAMES = ['name', 'promptVersion', 'model', 'dataset']
/** Shorter values, such as a port, are no secrets, and hiding them would garble answers. */
const SHORTEST_SECRET = 8

const SMALLEST_CONFIG = `cases: cases.jsonl # from: npx tellback export DATASET --output cases.jsonl
target:
  type: http
  url: http://localhost:3000/api/answer
  body:
    message: '{{question}}'
  answerPath: reply.text # where the answer is in a JSON reply`

const name = z.string().min(1).max(256)
const count = (least: number, most: number) =>
  z.union([z.string(), z.number()]).transform(Number).pipe(z.int().min(least).max(most))

const commandTarget = z.strictObject({
  type: z.literal('command'),
  command: z.tuple([z.string().min(1)], z.coerce.string(), {
    error: 'must be a list, such as [python, answer.py], since no shell reads it',
  }),
  ...replyPaths.shape,
})
export type CommandTarget = z.infer<typeof commandTarget>

const runConfig = z
  .strictObject({
    cases: z.string().min(1).optional(),
    dataset: name.optional(),
    version: count(1, 2 ** 31 - 1).optional(),
    target: z.discriminatedUnion('type', [httpTarget, openAiTarget, commandTarget]),
    judge: z
      .strictObject({ baseUrl: address, model: name, key: headerValue.optional() })
      .optional(),
    name: name.optional(),
    promptVersion: name.optional(),
    model: name.optional(),
    concurrency: count(1, 256).default(4),
    retries: count(0, 10).default(2),
    repeats: count(1, 100).default(1),
    timeoutSeconds: count(1, 3600).default(60),
    output: z.string().min(1).default('run.json'),
  })
  .refine(
    ({ cases, dataset }) => cases ?? dataset,
    'name a file in cases, or a dataset on a server',
  )

export type RunConfig = Awaited<ReturnType<typeof readRunConfig>>

export async function readRunConfig(path: string, env = process.env) {
  const secrets: string[] = []
  function expand(key: unknown, value: unknown): unknown {
    if (typeof value !== 'string') return value
    return value.replace(VARIABLE, (whole, escaped: string, variable: string) => {
      if (escaped) return whole.slice(1)
      // CI gives a secret that it lacks as an empty value.
      const found = env[variable]?.trim()
      if (!found) throw new StartError(`${path} needs the environment variable ${variable}.`)
      const isPin = typeof key === 'string' && NAMES.includes(key)
      if (!isPin && found.length >= SHORTEST_SECRET) secrets.push(found)
      return found
    })
  }

  const parsed = runConfig.safeParse((await readYaml(path)).toJS({ reviver: expand }))
  if (!parsed.success) {
    // A mistyped key is the cause of the missing one, so it is named first.
    const isStray = ({ code }: z.core.$ZodIssue) => Number(code === 'unrecognized_keys')
    parsed.error.issues.sort((one, other) => isStray(other) - isStray(one))
    throw new StartError(`${path}: ${describeIssues(parsed.error)}`)
  }
  const folder = dirname(resolve(path))
  const { cases, output } = parsed.data
  const paths = { cases: cases && resolve(folder, cases), output: resolve(folder, output) }
  return { ...parsed.data, ...paths, folder, secrets }
}

async function readYaml(path: string) {
  const text = await readFile(path)
    .then((bytes) => new TextDecoder('utf-8', { fatal: true }).decode(bytes))
    .catch((error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') {
        throw new StartError(
          `There is no ${path}. Name a configuration with --config, or start from this one:\n\n${SMALLEST_CONFIG}`,
        )
      }
      throw new StartError(`Cannot read the configuration ${path} as UTF-8: ${error.message}`)
    })
  // The errors' own excerpts are off, since a line may hold a key.
  const document = parseDocument(text, { stringKeys: true, merge: true, prettyErrors: false })
  const [fault] = document.errors
  if (fault) {
    const line = text.slice(0, fault.pos[0]).split('\n').length
    const reason = fault.code === 'NON_STRING_KEY' ? 'Put "{{field}}" in quotes' : fault.message
    throw new StartError(`${path}, line ${line}: ${reason}`)
  }
  // As a number, the version 1.10 would become 1.1.
  for (const key of NAMES) {
    const node = document.get(key, true)
    if (isScalar(node) && typeof node.value === 'number') node.value = node.source
  }
  return document
}
