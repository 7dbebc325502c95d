/* The handlers for XLA's foreign function interface, through which JAX runs a request. */
#pragma once

struct xla_frame;

/* Both return NULL, or an error of XLA's. */
void *batchlas_python_xla_host(struct xla_frame *frame);
void *batchlas_python_xla_cuda(struct xla_frame *frame);
