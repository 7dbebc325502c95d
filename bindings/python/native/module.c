/* batchlas._native, on Python's stable ABI. */
#include <Python.h>

#include "request.h"
#include "xla.h"

#include <batchlas/version.h>
#include <string.h>

/* What the capsule of NumPy's __array_struct__ points to. */
typedef struct array_interface {
    int two, ndim;
    char kind;
    int item_size, flags;
    const intptr_t *shape, *strides;
    void *data;
} array_interface;

/* Of an integer, or of a NumPy array. A failure leaves an exception set. */
static void *address_of(PyObject *x) {
    static PyObject *name;
    if (PyLong_Check(x))
        return PyLong_AsVoidPtr(x);
    name = name ? name : PyUnicode_InternFromString("__array_struct__");
    PyObject *capsule = name ? PyObject_GetAttr(x, name) : NULL;
    const array_interface *array = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    void *data = array ? array->data : NULL;
    Py_XDECREF(capsule);
    return data;
}

/* The scratch that a request has taken from a function of Python's, which returns (owner, address). */
typedef struct loans {
    PyObject *allocate, *owners;
    int device;
} loans;

static void *borrow(void *context, size_t bytes) {
    loans *l = context;
    const PyGILState_STATE state = PyGILState_Ensure();
    l->owners = l->owners ? l->owners : PyList_New(0);
    PyObject *block = l->owners ? PyObject_CallFunction(l->allocate, "in", l->device, (Py_ssize_t)bytes) : NULL;
    void *data = block && !PyList_Append(l->owners, block) ? address_of(PyTuple_GetItem(block, 1)) : NULL;
    Py_XDECREF(block);
    PyErr_Clear(); /* the library asks for less, or reports it */
    PyGILState_Release(state);
    return data;
}

static PyObject *raise_for(batchlas_status status) {
    PyErr_SetString(status == BATCHLAS_INVALID_ARGUMENT ? PyExc_ValueError
                    : status == BATCHLAS_UNSUPPORTED    ? PyExc_NotImplementedError
                    : status == BATCHLAS_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                        : PyExc_RuntimeError,
                    batchlas_last_error());
    return NULL;
}

static PyObject *run(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum { REQUEST, DEVICE, STREAM, ALLOCATE, OPERANDS };
    request r;
    if (count < OPERANDS || PyBytes_Size(arguments[REQUEST]) != sizeof r)
        return PyErr_Format(PyExc_TypeError, "run needs a request, a device, a stream and an allocator");
    memcpy(&r, PyBytes_AsString(arguments[REQUEST]), sizeof r);
    if (count != OPERANDS + r.operand_count + r.has_info)
        return PyErr_Format(PyExc_TypeError, "run needs an address for each operand");
    void *addresses[MOST_OPERANDS + 1] = {0};
    loans scratch = {arguments[ALLOCATE], NULL, (int)PyLong_AsLong(arguments[DEVICE])};
    const placement where = {scratch.device, PyLong_AsVoidPtr(arguments[STREAM]), {borrow, &scratch}};
    for (Py_ssize_t k = OPERANDS; k < count && !PyErr_Occurred(); k++)
        addresses[k - OPERANDS] = address_of(arguments[k]);
    if (PyErr_Occurred())
        return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const batchlas_status status = batchlas_python_run(&r, addresses, &where);
    PyEval_RestoreThread(thread);
    Py_XDECREF(scratch.owners);
    return status && status != BATCHLAS_NUMERICAL_FAILURE ? raise_for(status) : PyBool_FromLong(!status);
}

static PyObject *copies(PyObject *module, PyObject *nothing) {
    return PyLong_FromLongLong(batchlas_python_copies());
}

static PyObject *xla_handlers(PyObject *module, PyObject *nothing) {
    return Py_BuildValue("{sNsN}", "cpu", PyCapsule_New((void *)batchlas_python_xla_host, NULL, NULL), "CUDA",
                         PyCapsule_New((void *)batchlas_python_xla_cuda, NULL, NULL));
}

PyMODINIT_FUNC PyInit__native(void) {
    static PyMethodDef functions[] = {{"run", (PyCFunction)(void (*)(void))run, METH_FASTCALL, NULL},
                                      {"copies", copies, METH_NOARGS, NULL},
                                      {"xla_handlers", xla_handlers, METH_NOARGS, NULL},
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "batchlas._native", .m_size = -1,
                                     .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VERSION", batchlas_version()) ||
                   PyModule_AddIntConstant(module, "NOT_FINITE", BATCHLAS_INFO_NOT_FINITE)))
        Py_CLEAR(module);
    return module;
}
