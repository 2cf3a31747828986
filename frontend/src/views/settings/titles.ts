import { capitalised } from '../../format'

const spellings: Record<string, string> = { caldav: 'CalDAV', github: 'GitHub', keepass: 'KeePass', n8n: 'n8n', netscan: 'Network scan', profile: 'Guest mode', searxng: 'SearXNG', comfyui: 'ComfyUI' }
const initials = /^(api|avd|gpu|ics|id|imap|mb|mcp|sdk|smtp|tcp|url|vat|wsl)$/

/** Words a key of config.toml for a form. */
export function titleOf(key: string): string {
  const spelt = (word: string, index: number) =>
    spellings[word] ?? (initials.test(word) ? word.toUpperCase() : index === 0 ? capitalised(word) : word)
  return key.toLowerCase().split('_').map(spelt).join(' ')
}
