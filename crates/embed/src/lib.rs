//! Embedding and reranking models, in the process or behind an endpoint.
