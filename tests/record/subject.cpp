int main()
{
    char *volatile block = new char[1001];
    delete[] block;
}
