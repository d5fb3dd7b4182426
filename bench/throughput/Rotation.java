// A naive solution of the rotation problem, as a contestant would write it.
import java.io.PrintWriter;
import java.util.*;

public class Rotation {
  static List<Integer> block = new ArrayList<>();

  static long firstSum(long count) {
    long whole = count / block.size() * block.size();
    long sum = whole * (whole - 1) / 2 + whole * (count - whole);
    for (int i = 0; i < count - whole; i++) sum += block.get(i);
    return sum;
  }

  public static void main(String[] args) {
    Scanner in = new Scanner(System.in);
    PrintWriter out = new PrintWriter(System.out);
    int q = in.nextInt(), k = in.nextInt();
    for (int i = 0; i < k; i++) block.add(i);
    while (q-- > 0) {
      int operation = in.nextInt(), first = in.nextInt();
      if (operation == 1) Collections.rotate(block, -first);
      if (operation == 2) Collections.swap(block, first, in.nextInt());
      if (operation == 3) out.println(firstSum(in.nextInt() + 1) - firstSum(first));
    }
    out.close();
  }
}
