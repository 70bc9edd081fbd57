// A bundle of its own: from node_modules the SDK would slow every session's start, and inside the command every run's.
export { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
export { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
