export const THEMES = ['system', 'light', 'dark'] as const
export type Theme = (typeof THEMES)[number]

const STORAGE_KEY = 'tellback.theme'

export function currentTheme(): Theme {
  return THEMES.find((theme) => theme === localStorage.getItem(STORAGE_KEY)) ?? 'system'
}

export function applyTheme(): void {
  document.documentElement.dataset.theme = currentTheme()
}

export function switchTheme(theme: string): void {
  localStorage.setItem(STORAGE_KEY, theme)
  applyTheme()
}

/** For what CSS cannot recolour, such as a canvas. Returns a function that stops listening. */
export function onThemeChange(listener: () => void): () => void {
  const system = matchMedia('(prefers-color-scheme: dark)')
  const chosen = new MutationObserver(listener)
  system.addEventListener('change', listener)
  chosen.observe(document.documentElement, { attributeFilter: ['data-theme'] })
  return () => {
    system.removeEventListener('change', listener)
    chosen.disconnect()
  }
}
