// Streams, events and graphs. A graph is a list of work, replayed in the order of its capture.
#include "runtime.h"

#include <memory>
#include <vector>

using namespace standin;

struct CUgraph_st {
    std::vector<std::function<void()>> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

namespace {

struct Capture {
    CUgraph_st graph;
    cudaStream_t origin = nullptr;
    bool relaxed = false, spoilt = false;
};

// Held by the thread that began it. Streams and events only refer to it, so all leave it when it ends.
thread_local std::shared_ptr<Capture> thread_capture;
thread_local cudaStreamCaptureMode thread_mode = cudaStreamCaptureModeGlobal;
std::weak_ptr<Capture> global_capture; // the latest that began in global mode, in any thread

} // namespace

struct CUstream_st {
    int device;
    unsigned flags;
    std::weak_ptr<Capture> capture;
};

struct CUevent_st {
    std::weak_ptr<Capture> capture;
};

namespace {

std::shared_ptr<Capture> capture_of(cudaStream_t stream) { return stream ? stream->capture.lock() : nullptr; }

cudaError_t spoil(const std::shared_ptr<Capture> &capture) {
    if (!capture)
        return cudaSuccess;
    capture->spoilt = true;
    return cudaErrorStreamCaptureUnsupported;
}

template <class T> cudaError_t create(T **object, T value) {
    *object = new T(std::move(value));
    live_objects++;
    return cudaSuccess;
}

template <class T> cudaError_t destroy(const char *name, T *object) {
    return release(name, [=] {
        if (!object)
            return cudaErrorInvalidValue;
        delete object;
        live_objects--;
        return cudaSuccess;
    });
}

} // namespace

cudaError_t standin::enqueue(cudaStream_t stream, const std::function<void()> &work) {
    if (stream && stream->device != current_device)
        return cudaErrorInvalidResourceHandle;
    if (standin_hardware.dry)
        return cudaSuccess;
    const auto capture = capture_of(stream);
    if (!capture)
        work();
    else if (capture->spoilt)
        return cudaErrorStreamCaptureInvalidated;
    else
        capture->graph.nodes.push_back(work);
    return cudaSuccess;
}

cudaError_t standin::refuse_during_capture() {
    if (thread_mode == cudaStreamCaptureModeRelaxed)
        return cudaSuccess;
    if (thread_capture && !thread_capture->relaxed)
        return spoil(thread_capture);
    return thread_mode == cudaStreamCaptureModeGlobal ? spoil(global_capture.lock()) : cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
    return release(__func__, [=] {
        std::swap(*mode, thread_mode);
        return cudaSuccess;
    });
}

cudaError_t standin_enqueue(cudaStream_t stream, void (*work)(const void *), const void *argument,
                            size_t bytes) {
    const Lock lock(mutex);
    const char *first = static_cast<const char *>(argument);
    return enqueue(stream, [work, copy = std::vector<char>(first, first + bytes)] { work(copy.data()); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
    return call("cudaStreamCreate", [=] { return create(stream, {current_device, flags, {}}); });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
    return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
    return call(__func__, [=] {
        *flags = stream ? stream->flags : 0;
        return cudaSuccess;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return destroy(__func__, stream); }

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    return call(__func__, [=] { return spoil(capture_of(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    return call(__func__, [=] { return spoil(capture_of(stream)); });
}

cudaError_t cudaDeviceSynchronize() {
    return call(__func__, [] { return spoil(thread_capture); });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
    return call(__func__, [=] { return create(event, {}); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(__func__, event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    return call(__func__, [=] {
        event->capture = capture_of(stream);
        return cudaSuccess;
    });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
    return call(__func__, [=] {
        if (stream && !event->capture.expired())
            stream->capture = event->capture;
        return cudaSuccess;
    });
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
    return call(__func__, [=] {
        if (!stream || thread_capture)
            return cudaErrorStreamCaptureUnsupported;
        thread_capture = std::make_shared<Capture>(Capture{{}, stream, mode == cudaStreamCaptureModeRelaxed});
        stream->capture = thread_capture;
        if (mode == cudaStreamCaptureModeGlobal)
            global_capture = thread_capture;
        return cudaSuccess;
    });
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
    return release(__func__, [=] {
        *graph = nullptr;
        if (!thread_capture || thread_capture->origin != stream)
            return cudaErrorIllegalState;
        const auto capture = std::move(thread_capture);
        return capture->spoilt ? cudaErrorStreamCaptureInvalidated : create(graph, std::move(capture->graph));
    });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
    return call(__func__, [=] {
        const auto capture = capture_of(stream);
        *status = !capture          ? cudaStreamCaptureStatusNone
                  : capture->spoilt ? cudaStreamCaptureStatusInvalidated
                                    : cudaStreamCaptureStatusActive;
        return cudaSuccess;
    });
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
    return call(__func__, [=] {
        *count = graph->nodes.size();
        return nodes ? cudaErrorInvalidValue : cudaSuccess; // it can only count them
    });
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags) {
    return call(__func__, [=] { return create(executable, {*graph}); });
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream) {
    return call(__func__, [=] {
        return enqueue(stream, [nodes = executable->nodes] {
            for (const auto &node : nodes)
                node();
        });
    });
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable) { return destroy(__func__, executable); }

cudaError_t cudaGraphDestroy(cudaGraph_t graph) { return destroy(__func__, graph); }
