import './opencode.mjs';
