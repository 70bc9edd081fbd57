export { calcPrice, findProvider, updatePrices } from '@pydantic/genai-prices';
