import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { DIST } from '../../../platform/dist.js'
import { fileNameOf } from './download.js'
import type { Format } from './format.js'
import { GRADER_FILE, promptfoo } from './promptfoo.js'

export const promptfooPrompt: Format = {
  extension: 'prompt.txt',
  contentType: 'text/plain; charset=utf-8',
  async *write() {
    yield '{{ case.messages | dump }}\n'
  },
  drops: [],
}

export const promptfooGrader: Format = {
  extension: 'cjs',
  fileName: GRADER_FILE,
  contentType: 'text/javascript; charset=utf-8',
  async *write() {
    yield await readFile(join(DIST, GRADER_FILE), 'utf8')
  },
  drops: [],
}

/** It names the tests and the prompt as they are downloaded. */
export const promptfooConfig: Format = {
  extension: 'promptfooconfig.yaml',
  contentType: 'application/yaml; charset=utf-8',
  async *write(_pages, { name, mainFile }) {
    const tests = mainFile
      ? JSON.stringify(`file://${mainFile}`)
      : `file://${fileNameOf(name, promptfoo)}`
    yield `prompts:
  - file://${fileNameOf(name, promptfooPrompt)}
providers:
  # Put your own model or app here, or pass --providers.
  - openai:gpt-4o-mini
tests: ${tests}
`
  },
  drops: [],
}
