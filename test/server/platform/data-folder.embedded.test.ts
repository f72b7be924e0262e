import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openDemoFolder } from '../../../server/demo/demo-folder.js'
import { lockDataDir } from '../../../server/platform/database/embedded/lock.js'

const openDataDir = async (directory) => (await lockDataDir(directory))()

function userProject() {
  const project = mkdtempSync(join(tmpdir(), 'tellback-project-'))
  onTestFinished(() => rmSync(project, { recursive: true }))
  writeFileSync(join(project, 'app.js'), '')
  return project
}

test.each([
  ['data', openDataDir],
  ['demo', openDemoFolder],
])('a new %s folder hides itself from git, and opens again', async (name, open) => {
  const folder = join(userProject(), name)
  await open(folder)
  await open(folder)
  expect(readFileSync(join(folder, '.gitignore'), 'utf8')).toBe('*\n')
})

test("a folder with the user's own files is not hidden from git", async () => {
  const project = userProject()
  expect(() => openDemoFolder(project)).toThrow(/something other than the demo/)
  await openDataDir(project)
  expect(readdirSync(project)).not.toContain('.gitignore')
})
