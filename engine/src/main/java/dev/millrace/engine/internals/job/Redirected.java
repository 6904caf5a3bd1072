package dev.millrace.engine.internals.job;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.apache.flink.runtime.state.KeyGroupedInternalPriorityQueue;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.internal.InternalKvState;
import org.apache.flink.runtime.state.internal.InternalMapState;
import org.apache.flink.runtime.state.internal.InternalValueState;
import org.apache.flink.util.function.FunctionWithException;
import org.jspecify.annotations.Nullable;

/** Stands in for a state or a queue of timers, which an operator asks for once and keeps, while its backend changes. */
final class Redirected<K> implements InvocationHandler {
    private static final Set<String> SIDES_OF_A_JOIN = Set.of("left-records", "right-records");

    private final FunctionWithException<KeyedStateBackend<K>, Object, Exception> opener;
    private final Object standIn;
    private @Nullable Object target;
    private @Nullable Object namespace;

    Redirected(
            KeyedStateBackend<K> backend,
            String name,
            FunctionWithException<KeyedStateBackend<K>, Object, Exception> opener)
            throws Exception {
        this.opener = opener;
        this.target = opener.apply(backend);
        this.standIn = standInFor(target, name);
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    <T> T standIn() {
        return (T) standIn;
    }

    Object target() {
        return requireNonNull(target);
    }

    Object namespace() {
        return requireNonNull(namespace);
    }

    void detach() {
        target = null;
    }

    void attachTo(KeyedStateBackend<K> backend) throws Exception {
        target = opener.apply(backend);
        if (namespace != null) {
            useNamespace(namespace);
        }
    }

    @SuppressWarnings("unchecked")
    void useNamespace(Object current) {
        namespace = current;
        ((InternalKvState<K, Object, ?>) target()).setCurrentNamespace(current);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("setCurrentNamespace")) {
            useNamespace(arguments[0]);
            return null;
        }
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        }
    }

    private Object standInFor(Object original, String name) {
        if (original instanceof InternalValueState) {
            return new DirectStates.OfValue<>(this);
        } else if (original instanceof InternalMapState) {
            return SIDES_OF_A_JOIN.contains(name) ? new DirectStates.OfJoin<>(this) : new DirectStates.OfMap<>(this);
        }
        Class<?>[] types = ClassUtils.getAllInterfaces(original.getClass()).stream()
                .filter(type ->
                        InternalKvState.class.isAssignableFrom(type) || type == KeyGroupedInternalPriorityQueue.class)
                .toArray(Class<?>[]::new);
        return Proxy.newProxyInstance(InternalKvState.class.getClassLoader(), types, this);
    }
}
