// Runs a Java program's cases in one virtual machine. Each case has a class loader of its own, and so fresh static
// state. Usage: java lockstep.Host CLASSES|JAR MAIN_CLASS|- [ARGUMENT...], with lockstep's socket as descriptor 4.
// The messages are those of protocol.hpp.
package lockstep;

import java.io.*;
import java.lang.reflect.*;
import java.net.*;
import java.nio.*;
import java.util.*;
import java.util.jar.JarFile;

public final class Host {
  // The program's classes are made to use these members, where they name the platform's.
  private static final Set<String> REDIRECTED = Set.of(
      "java/lang/System.exit", "java/io/FileDescriptor.in", "java/io/FileDescriptor.out", "java/io/FileDescriptor.err");
  public static FileDescriptor in, out, err;

  /** Unwinds the calling thread. What is printed on the way is cut off again. */
  public static synchronized void exit(int status) {
    if (exit == null) exit = new Exit(status);
    throw exit;
  }

  private static final File OUTPUT = new File("/proc/self/fd/1"), ERRORS = new File("/proc/self/fd/2");
  private static final Map<String, Optional<byte[]>> classes = new HashMap<>();
  private static URLClassLoader files;
  private static volatile Exit exit;

  private static final class Exit extends Error {
    private static final long serialVersionUID = 1;
    final int status;
    final long outputBytes = OUTPUT.length(), errorBytes = ERRORS.length();

    Exit(int status) {
      super(null, null, false, false);
      this.status = status & 0xff;
    }
  }

  private static final class Loader extends ClassLoader {
    Loader() {
      super(Host.class.getClassLoader());
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      byte[] code = codeOf(name);
      if (code == null) return super.loadClass(name, resolve);
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : defineClass(name, code, 0, code.length);
    }

    @Override
    protected URL findResource(String name) {
      return files.findResource(name);
    }
  }

  private static byte[] codeOf(String name) throws ClassNotFoundException {
    if (!classes.containsKey(name)) {
      URL place = files.findResource(name.replace('.', '/').concat(".class"));
      try (InputStream stream = place == null ? null : place.openStream()) {
        classes.put(name, Optional.ofNullable(stream == null ? null : redirect(stream.readAllBytes())));
      } catch (IOException error) {
        throw new ClassNotFoundException(name, error);
      }
    }
    return classes.get(name).orElse(null);
  }

  /** Adds this class to the constant pool, and makes it the owner of each member in REDIRECTED. */
  private static byte[] redirect(byte[] code) throws IOException {
    final int utf8 = 1, type = 7, field = 9, method = 10;
    final int[] sizes = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    ByteBuffer pool = ByteBuffer.wrap(code);
    int count = pool.getChar(8), end = 10;
    int[] at = new int[count];
    for (int i = 1; i < count; i += sizes[code[at[i]]] == 8 ? 2 : 1) {
      at[i] = end;
      end += 1 + sizes[code[end]] + (code[end] == utf8 ? pool.getChar(end + 1) : 0);
    }
    for (int entry : at) {
      if (entry == 0 || (code[entry] != field && code[entry] != method)) continue;
      StringJoiner member = new StringJoiner(".");
      for (int part = 1; part <= 3; part += 2) {
        int text = at[pool.getChar(at[pool.getChar(entry + part)] + 1)];
        member.add(new String(code, text + 3, pool.getChar(text + 1), "ISO-8859-1"));
      }
      if (REDIRECTED.contains(member.toString())) pool.putChar(entry + 1, (char) (count + 1));
    }
    pool.putChar(8, (char) (count + 2));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream result = new DataOutputStream(bytes);
    result.write(code, 0, end);
    result.writeByte(utf8);
    result.writeUTF("lockstep/Host");
    result.writeByte(type);
    result.writeShort(count);
    result.write(code, end, code.length - end);
    return bytes.toByteArray();
  }

  /** Waits as the machine would before it exits. Returns whether no thread of the program's is left. */
  private static boolean joinThreads() throws InterruptedException {
    for (long patience = 50; Thread.activeCount() > 1; patience -= exit == null ? 0 : 1) {
      Thread[] threads = new Thread[Thread.activeCount() + 1];
      Thread awaited = null;
      for (int i = Thread.enumerate(threads) - 1; i >= 0; --i) {
        if (threads[i] != Thread.currentThread() && !threads[i].isDaemon()) awaited = threads[i];
      }
      if (awaited == null || patience == 0) break;
      awaited.join(1);
    }
    return Thread.activeCount() == 1;
  }

  private static int runMain(String name, String[] arguments) {
    try {
      Loader loader = new Loader();
      Thread.currentThread().setContextClassLoader(loader);
      Method main = loader.loadClass(name).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) arguments.clone());
      return 0;
    } catch (Throwable error) {
      System.err.print("Exception in thread \"main\" ");
      (error instanceof InvocationTargetException ? error.getCause() : error).printStackTrace();
      return 1;
    }
  }

  private static void truncate(File file, long size) throws IOException {
    if (file.length() == size) return;
    try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
      open.setLength(size);
    }
  }

  /** Fills in the message. The streams are opened anew, since programs close them. */
  private static void runCase(String name, String[] arguments, ByteBuffer ended) throws Exception {
    long start = System.nanoTime();
    Locale locale = Locale.getDefault();
    exit = null;
    try (FileInputStream input = new FileInputStream("/proc/self/fd/0");
         FileOutputStream output = new FileOutputStream(OUTPUT, true);
         FileOutputStream errors = new FileOutputStream(ERRORS, true)) {
      in = input.getFD();
      out = output.getFD();
      err = errors.getFD();
      System.setIn(new BufferedInputStream(input));
      System.setOut(new PrintStream(new BufferedOutputStream(output), true));
      System.setErr(new PrintStream(errors, true));
      int status = runMain(name, arguments);
      ended.putLong(24, joinThreads() ? 0 : 1);
      ended.putLong(0, (exit == null ? status : exit.status) << 8);
    }
    if (exit != null) {
      truncate(OUTPUT, exit.outputBytes);
      truncate(ERRORS, exit.errorBytes);
    }
    if (locale != Locale.getDefault()) Locale.setDefault(locale);
    ended.putLong(8, cpuNanoseconds(System.nanoTime() - start) / 1000);
  }

  private static long cpuReading = 0;

  /** The CPU clock is costly to read, so a short case gets its wall time. */
  private static long cpuNanoseconds(long wall) {
    if (wall < 20_000_000) return wall;
    long before = cpuReading;
    cpuReading = ProcessHandle.current().info().totalCpuDuration().get().toNanos();
    return Math.min(wall, cpuReading - before);
  }

  public static void main(String[] words) throws Exception {
    files = new URLClassLoader(new URL[] {new File(words[0]).toURI().toURL()}, null);
    String name = words[1];
    if (name.equals("-")) {
      try (JarFile jar = new JarFile(words[0])) {
        name = jar.getManifest().getMainAttributes().getValue("Main-Class").trim().replace('/', '.');
      }
    }
    FileDescriptor socket = new FileDescriptor();
    Field number = FileDescriptor.class.getDeclaredField("fd");
    number.setAccessible(true);
    number.setInt(socket, 4);
    InputStream requests = new FileInputStream(socket);
    OutputStream replies = new FileOutputStream(socket);
    ByteBuffer ended = ByteBuffer.allocate(40).order(ByteOrder.nativeOrder());
    for (replies.write(ended.array()); requests.read() >= 0; replies.write(ended.array())) {
      runCase(name, Arrays.copyOfRange(words, 2, words.length), ended);
    }
    Runtime.getRuntime().halt(0);
  }
}
