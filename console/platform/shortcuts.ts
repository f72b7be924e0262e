import { isDoublePress, noteShown } from './double-press.js'

export interface Shortcut {
  /** A lower-case letter, a digit or `?`, which take Alt in a text box. `enter` takes Ctrl or Cmd. */
  key: string
  /** When it returns a promise, the key stays guarded until its result can have been seen. */
  run: () => unknown
  /** For a key that is meant to be pressed quickly again, such as one that moves or toggles. */
  repeatable?: boolean
}

const STORAGE_KEY = 'tellback.shortcuts'
const IME_KEY_CODE = 229
const TYPING = 'textarea, select, input:not([type=checkbox], [type=radio])'

const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent)
export const ALT = isApple ? '⌥' : 'Alt'
export const SUBMIT_KEYS = isApple ? '⌘ ↵' : 'Ctrl ↵'

export function shortcutsEnabled(): boolean {
  return localStorage.getItem(STORAGE_KEY) !== 'off'
}

export function enableShortcuts(enabled: boolean): void {
  localStorage.setItem(STORAGE_KEY, enabled ? 'on' : 'off')
}

/** Safari sends the key that ends a composition with `isComposing` already false. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE
}

function keyOf(event: KeyboardEvent, typing: boolean): string | undefined {
  if (event.ctrlKey || event.metaKey) return event.key === 'Enter' ? 'enter' : undefined
  if (!shortcutsEnabled() || (typing && !event.altKey)) return undefined
  if (/^[a-z\d?]$/i.test(event.key)) return event.key.toLowerCase()
  // Option on a Mac and non-Latin layouts change the character, so the key's position decides.
  if (event.shiftKey) return undefined
  return /^(?:Key|Digit)(.)$/.exec(event.code)?.[1]?.toLowerCase()
}

export function repeatable(shortcut: Shortcut): Shortcut {
  return { ...shortcut, repeatable: true }
}

/** Returns a function that stops listening. */
export function listenForShortcuts(shortcuts: () => Shortcut[]): () => void {
  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.defaultPrevented) return
    const path = event.composedPath().filter((target) => target instanceof Element)
    if (path.some((element) => element.matches('dialog[open], :popover-open'))) return
    const key = keyOf(event, path[0]?.matches(TYPING) ?? false)
    const shortcut = shortcuts().find((candidate) => candidate.key === key)
    if (!shortcut) return
    event.preventDefault()
    if (shortcut.repeatable ? event.repeat : isDoublePress()) return
    const outcome = shortcut.run()
    if (outcome instanceof Promise) void outcome.finally(noteShown)
  }
  addEventListener('keydown', onKeyDown)
  return () => removeEventListener('keydown', onKeyDown)
}
