import { constants } from 'node:os';
import { join } from 'node:path';

const LOADER = 'libvulkan.so.1';
// Linux's RTLD_NODELETE, which Node has no name for.
const KEEP_LOADED = 0x1000;

/** Node refuses a library that is not an addon, but only after loading it, and the flag then keeps it in memory. */
function load(library: string): boolean {
  try {
    process.dlopen({ exports: {} }, library, constants.dlopen.RTLD_LAZY | KEEP_LOADED);
    return true;
  } catch (error) {
    return String(error).includes('did not self-register');
  }
}

/** Dawn asks for the Vulkan loader by name. Where Linux has none installed, a browser's copy answers to it. */
export function provideVulkanLoader(browserFolders: readonly string[]): boolean {
  return [LOADER, ...browserFolders.map((folder) => join(folder, LOADER))].some(load);
}
