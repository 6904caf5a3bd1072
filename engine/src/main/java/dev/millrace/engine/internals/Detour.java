package dev.millrace.engine.internals;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassReader;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.ClassWriter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.MethodVisitor;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Opcodes;
import org.apache.flink.shaded.asm9.org.objectweb.asm.Type;
import org.apache.flink.shaded.asm9.org.objectweb.asm.commons.GeneratorAdapter;
import org.apache.flink.shaded.asm9.org.objectweb.asm.commons.Method;
import org.jspecify.annotations.Nullable;

/**
 * Sends one call within Flink's planner through our code, where Flink offers no way in. The calling class is defined anew, so
 * this must come before its first use.
 *
 * @param caller the class and the name of the method that makes the call
 * @param neighbour another class of the caller's package, which does not extend it
 * @param called the name of the instance method that it calls
 * @param keepsCall whether that method still runs
 * @param handler takes the call's target and arguments, and its result if it ran, and gives the result
 */
record Detour(
        String caller,
        String callingMethod,
        String neighbour,
        String called,
        boolean keepsCall,
        BiFunction<Object[], Object, Object> handler) {
    private static final String MEMBER = "millrace$detour";
    private static final Type HANDLER = Type.getType(BiFunction.class);

    /** All are defined before any is used, since using one class can load another. */
    static void install(Detour... detours) {
        for (Detour detour : detours) {
            Failable.run(detour::define);
        }
        for (Detour detour : detours) {
            Failable.run(() ->
                    FieldUtils.writeStaticField(PlannerClasses.named(detour.caller), MEMBER, detour.handler, true));
        }
    }

    private void define() throws IOException, ReflectiveOperationException {
        ClassLoader planner = PlannerClasses.module().getSubmoduleClassLoader();
        try (InputStream original = planner.getResourceAsStream(caller.replace('.', '/') + ".class")) {
            var reader = new ClassReader(original);
            var writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
            reader.accept(new Rerouting(writer, Type.getObjectType(reader.getClassName())), 0);
            Class<?> beside = planner.loadClass(ClassUtils.getPackageName(caller.replace('$', '_')) + "." + neighbour);
            MethodHandles.privateLookupIn(beside, MethodHandles.lookup()).defineClass(writer.toByteArray());
        }
    }

    private record Invocation(int opcode, String owner, String descriptor, boolean onInterface) {
        /** A static method with the same effect on the stack. */
        Method standIn() {
            return new Method(MEMBER, "(L" + owner + ";" + descriptor.substring(1));
        }
    }

    private final class Rerouting extends ClassVisitor {
        private final Type self;
        private @Nullable Invocation found;

        Rerouting(ClassWriter writer, Type self) {
            super(Opcodes.ASM9, writer);
            this.self = self;
        }

        @Override
        public MethodVisitor visitMethod(
                int access, String name, String descriptor, String signature, String[] thrown) {
            MethodVisitor copy = super.visitMethod(access, name, descriptor, signature, thrown);
            return !name.equals(callingMethod)
                    ? copy
                    : new MethodVisitor(Opcodes.ASM9, copy) {
                        @Override
                        public void visitMethodInsn(
                                int opcode, String owner, String name, String descriptor, boolean onInterface) {
                            if (name.equals(called)) {
                                found = new Invocation(opcode, owner, descriptor, onInterface);
                                super.visitMethodInsn(
                                        Opcodes.INVOKESTATIC,
                                        self.getInternalName(),
                                        MEMBER,
                                        found.standIn().getDescriptor(),
                                        false);
                            } else {
                                super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
                            }
                        }
                    };
        }

        @Override
        public void visitEnd() {
            Invocation call = Objects.requireNonNull(found, () -> caller + " no longer calls " + called);
            int hidden = Opcodes.ACC_PRIVATE | Opcodes.ACC_STATIC;
            visitField(hidden, MEMBER, HANDLER.getDescriptor(), null, null);
            var code = new GeneratorAdapter(hidden, call.standIn(), null, null, cv);
            code.getStatic(self, MEMBER, HANDLER);
            code.loadArgArray();
            if (keepsCall) {
                code.loadArgs();
                code.visitMethodInsn(call.opcode, call.owner, called, call.descriptor, call.onInterface);
                code.valueOf(code.getReturnType());
            } else {
                code.push((String) null);
            }
            code.invokeInterface(HANDLER, Method.getMethod("Object apply(Object, Object)"));
            code.unbox(code.getReturnType());
            code.returnValue();
            code.endMethod();
        }
    }
}
